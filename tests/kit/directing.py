"""Replies for a scripted researcher that directs its own reading."""

import re

import scripted
from model_servers import NEXT_TURN

from store.dossiers import load_dossier
from store.runs import find_run


def one_section(user):
    section = {"heading": "Waiting", "question": "How long does a writer wait?", "queries": ["Larkbase busy timeout"]}
    return scripted.plan(user) | {"sections": [section], "options": [], "category": "factual", "constraints": ["8 GB"]}


def name_of(title, user):
    return re.findall(rf"^(?:Source )?(D\d+):? {re.escape(title)}", user, re.MULTILINE)[0]


def claim(words, user, **more):
    number, text = re.search(rf"^\[(\d+)\] (.*{re.escape(words)}.*)", user, re.MULTILINE).groups()
    return {"passages": [int(number)], "claim": text, **more}


def act(do, target="", text=""):
    return {"claims": [], "actions": [{"do": do, "target": target, "text": text, "why": f"to {do}"}]}


def finish(*claims, answered="yes", missing=()):
    return {"claims": list(claims), "answered": answered, "missing": list(missing)}


def dossier_in(db):
    return load_dossier(db, find_run(db, "last"))


def direct(model, *replies):
    """Has the one researcher reply by these functions in turn. Gives what it was shown in each turn."""
    shown = []

    def research(user):
        shown[:] = user.split(NEXT_TURN)
        return replies[len(shown) - 1](user)

    model.replaced |= {"plan": one_section, "research": research}
    return shown
