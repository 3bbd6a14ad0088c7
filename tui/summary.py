"""What a person is told of a run that has ended, in the app and on the command line alike."""

from store.records.rounds import StopReason

MANY_SOURCES = 10  # From here on, asking and exporting them are offered.
STOPS: dict[StopReason, str] = {
    "covered": "every section is covered",
    "rounds": "the last round was reached",
    "queries": "the queries are used up",
    "tokens": "the token budget is used up",
    "cost": "the money budget is used up",
    "deadline": "the deadline came",
    "saturated": "coverage stopped growing",
    "exhausted": "nothing is left to search for",
    "user": "you asked for the report",
}
