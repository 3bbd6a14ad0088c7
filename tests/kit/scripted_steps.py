"""The scripted model's answers to the steps of the built-in playbooks, from the request alone."""

import re

RIVALS = ["Writers wait for a lock", "Writers abort each other"]
DEAL = (
    "Should we buy a Heronstore server for $12,000, with upkeep of $1,000 a year, or keep renting Larkbase "
    "at $5,000 a year, rising 3% a year? Take 5 years and a discount rate of 8%."
)


def claims_in(user):
    """By id, their texts; one from each source first."""
    found = re.findall(r"^(c\d+) \((S\d+)[^)]*\) (.*)", user, re.MULTILINE)
    firsts = {source: (id, text) for id, source, text in reversed(found)}
    return dict(reversed(firsts.values())) | {id: text for id, _, text in found}


def fact(user, n=0):
    id, text = list(claims_in(user).items())[n]
    return {"claims": [id], "text": text}


def inference(user, text="The two designs suit different workloads."):
    return {"premises": list(claims_in(user))[:2], "text": text}


def inquiry(heading, query):
    return {"heading": heading, "question": f"What is known of {query}?", "queries": [query]}


def rivals(user):
    fresh = [] if "H1: " in user else RIVALS
    return {"exact_question": "Why?", "horizon_and_outcome": "", "hypotheses": [{"hypothesis": h} for h in fresh]}


def matrix(user):
    numbers = [int(n) for n in re.findall(r"^H(\d+): ", user, re.MULTILINE)]
    ratings = ["expected", "contradicts", "compatible", "tension"]
    target = re.sub(r"^## s\d+: What is known of.*?(?=^## )", "", user, flags=re.MULTILINE | re.DOTALL)
    rows = [
        {
            "row": row,
            "kind": "observation",
            "claims": fact(target, row - 1)["claims"],
            "proposition": fact(target, row - 1)["text"],
            "origin": f"manual {row}",
            "cells": [{"hypothesis": n, "reason": "it would show", "rating": ratings[(n + row) % 4]} for n in numbers],
        }
        for row in (1, 2, 3)
    ]
    moves = {f"if_{way}": "The judgment weakens." for way in ("false", "misleading", "partial", "dependent", "planted")}
    standings = [
        {"hypothesis": n, "channels": [{"where": "the server log"}], "standing": "possible"}
        | inference(target, f"The manuals leave H{n} open.")
        for n in numbers
    ]
    judgment = {"premises": inference(target)["premises"], "judgment": inference(target)["text"]}
    actions = [inference(target, "Measure the waits first.")]
    return {"rows": rows, "linchpins": [{"row": 1} | moves], "standings": standings, "actions": actions} | judgment


def frame(user):
    given = {"question": "Will it scale?", "horizon": "A few years.", "stage": "Early.", "unknowns": ["The load."]}
    return given | {"observed_conditions": [fact(user)], "inferred_causes": [inference(user)]}


def transfer_claim(user):
    noted = ("rival_causes", "differences", "assumptions", "dependencies", "observation")
    given = {"case": "Hot rows", "origin": "episode 0", "mechanism": fact(user, 0), "maps_to": inference(user)}
    return given | {part: f"A note on the {part.replace('_', ' ')}." for part in noted}


def transfer(user):
    hypotheses = [{"hypothesis": text} for text in RIVALS]
    return {"claims": [transfer_claim(user)], "conclusions": [inference(user)], "hypotheses": hypotheses}


def deal(user=""):
    figures = {"price": "$12,000", "upkeep": "$1,000", "rent": "$5,000", "rise": "3%", "rate": "8%"}

    def line(label, first, last, formula):
        return {"label": label, "first_year": first, "last_year": last, "formula": formula}

    return {
        "currency": "USD",
        "years": 5,
        "terms": [{"name": n, "label": n.title(), "origin": "user", "figure": f} for n, f in figures.items()],
        "discount_rate": "rate",
        "status_quo": {"name": "Renting", "lines": [line("Rent", 1, 5, "-rent * (1 + rise) ** (year - 1)")]},
        "options": [{"name": "Buying", "lines": [line("Server", 0, 0, "-price"), line("Upkeep", 1, 5, "-upkeep")]}],
    }


def verdict(user):
    margin = re.search(r"^d1 .*: (.*)\.$", user, re.MULTILINE)[1]
    conclusion = {"premises": ["d1"], "text": f"Buying is ahead of renting by {margin}."}
    return {"conclusions": [conclusion], "left_out": ["The time that the move takes."]}


def forecast(user):
    given = {"forecast": "Writers will wait.", "made_on": "Last spring.", "reasons_given": ["The lock."]}
    return given | {"outcome": [fact(user)], "result": "partly right"}


def sorting(user):
    knowable = [{"evidence": fact(user, 1), "bearing": inference(user)}]
    return {"knowable": knowable, "missed": [], "luck": [], "conclusions": [inference(user)]}


STEPS = {
    "ach/rivals": rivals,
    "ach/channels": lambda user: {
        "hypotheses": [],
        "inquiries": [inquiry("Signs of deadlock", "Heronstore deadlock writers")],
    },
    "ach/matrix": matrix,
    "ach/A": lambda user: {"explanations": ["A queue."], "telling_evidence": [], "judgment": "My own reading."},
    "ach/B": lambda user: {"objections": []},
    "analogical-foresight/frame": frame,
    "analogical-foresight/candidates": lambda user: {
        "cases": [inquiry("Hot rows", "Heronstore hot row contention")],
        "clustered": True,
    },
    "analogical-foresight/proposer": lambda user: {"cases": [inquiry("Canal locks", "canal barges queue")]},
    "analogical-foresight/transfer": transfer,
    "pro-forma/deal": deal,
    "pro-forma/verdict": verdict,
    "look-back/forecast": forecast,
    "look-back/record": lambda user: {"inquiries": []},
    "look-back/sorting": sorting,
    "look-back/hindsight": lambda user: {"objections": []},
}
