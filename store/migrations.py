"""The schema. A released migration is never edited: add another."""

from sqlite_utils import Database, Migrations

migrations = Migrations("footnote")

RUN = "run_id text not null references runs(id) on delete cascade"
FIRST_TABLES = f"""
create table runs (
    number integer primary key, id text not null unique, kind text not null, status text not null,
    created text not null, parent text, message text not null, stop_reason text, edition integer not null,
    seconds real not null, report text, brief text not null, options text not null, waiting text
);
create index runs_by_status on runs (status);
create index runs_by_parent on runs (kind, parent);
create virtual table runs_index using fts5 (question, report, tokenize = 'porter unicode61');

create table pages (
    id integer primary key autoincrement, digest text not null unique, address text not null,
    fetched text not null, url text not null, title text not null, details text not null, text text not null
);
create index pages_by_address on pages (address, fetched);
create virtual table pages_index using fts5 (title, text, content = '', tokenize = 'porter unicode61');
create table files (
    path text primary key, stamp text not null, page_id integer references pages(id), error text not null
);
create index files_by_page on files (page_id);

create table steps ({RUN}, name text not null, primary key (run_id, name));
create table plans (run_id text primary key references runs(id) on delete cascade, body text not null);
create table rounds ({RUN}, number integer not null, body text not null, primary key (run_id, number));
create table queries (
    {RUN}, round integer not null, position integer not null, section text not null, text text not null,
    purpose text not null, outcome text not null, body text not null, primary key (run_id, round, position)
);
create table sources (
    {RUN}, number integer not null, page_id integer not null references pages(id), tier text not null,
    accessed text not null, note text not null, own integer not null, distrusted integer not null,
    primary key (run_id, number)
);
create index sources_by_page on sources (page_id);
create table claims (
    {RUN}, id text not null, section text not null, text text not null, block text not null, kind text not null,
    polarity text not null, basis text not null, option text not null, round integer not null,
    weight real not null, primary key (run_id, id)
);
create table quotes (
    {RUN}, claim_id text not null, position integer not null, source integer not null, start integer not null,
    "end" integer not null, text text not null, page integer, primary key (run_id, claim_id, position),
    foreign key (run_id, claim_id) references claims(run_id, id) on delete cascade
);
create table notes ({RUN}, kind text not null, text text not null, section text not null,
    primary key (run_id, kind, text, section));
create table artifacts ({RUN}, name text not null, body text not null, primary key (run_id, name));
create table grounds ({RUN}, text text not null, body text not null, primary key (run_id, text));
create table verdicts (
    {RUN}, digest text not null, verdict text not null, reason text not null, judge text not null,
    primary key (run_id, digest)
);
create table reports (
    {RUN}, version integer not null, path text not null, change text not null, frame text not null,
    statements text not null, markdown text not null, primary key (run_id, version)
);
create index reports_by_path on reports (path);
create table gate_results (
    {RUN}, version integer not null, gate text not null, status text not null, findings text not null,
    primary key (run_id, version, gate)
);

create table events (
    id integer primary key autoincrement, {RUN}, digest text not null, at text not null, body text not null,
    unique (run_id, digest)
);
create index events_by_run on events (run_id, id);
create table inbox (id integer primary key autoincrement, {RUN}, body text not null, done integer not null);
create index inbox_by_run on inbox (run_id, done);
create table journal (
    id integer primary key, {RUN}, step text not null, digest text not null, kind text not null,
    label text not null, settled integer not null, input_tokens integer not null, output_tokens integer not null,
    cost real, seconds real not null, error text, request text not null, result text
);
create index journal_by_request on journal (run_id, step, digest);
create index journal_by_spend on journal (run_id, kind, input_tokens, output_tokens, cost)
"""


@migrations()
def create_first_tables(db: Database) -> None:
    for statement in FIRST_TABLES.split(";"):
        db.execute(statement)


@migrations()
def add_freshness(db: Database) -> None:
    db.execute("""create table validators (
        page_id integer primary key references pages(id) on delete cascade,
        url text not null, etag text not null, modified text not null
    )""")
    db.execute("alter table sources add column stale integer not null default 0")
    # Seven days was the default, so nobody had asked for it.
    db.execute(
        "update runs set options = json_set(options, '$.fresh_days', 0) where json_extract(options, '$.fresh_days') = 7"
    )


@migrations()
def add_rework(db: Database) -> None:
    db.execute("alter table runs add column rework text")


@migrations()
def add_vectors(db: Database) -> None:
    db.execute("""create table vectors (
        page_id integer not null references pages(id) on delete cascade, model text not null,
        start integer not null, "end" integer not null, vector blob not null,
        primary key (page_id, model, start, "end")
    ) without rowid""")


@migrations()
def add_collections(db: Database) -> None:
    owner = "collection text not null collate nocase references collections(name) on delete cascade"
    tables = f"""
    create table collections (name text primary key collate nocase, created text not null, columns text not null);
    create table members (
        {owner}, source text not null, is_folder integer not null, stamp text not null,
        page_id integer references pages(id), error text not null, primary key (collection, source)
    );
    create index members_by_page on members (page_id);
    create table cells (
        {owner}, page_id integer not null references pages(id) on delete cascade, heading text not null,
        body text not null, primary key (collection, page_id, heading)
    );
    create index cells_by_page on cells (page_id);
    alter table runs add column collection text not null default '';
    drop index runs_by_parent;
    create index runs_by_parent on runs (kind, parent, collection);
    create index runs_by_collection on runs (collection) """
    for statement in tables.split(";"):
        db.execute(statement)
