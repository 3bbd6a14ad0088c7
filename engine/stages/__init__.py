"""The method. A run goes through brief, plan, rounds, reflect, analyse, write and review (see engine/run.py).

Revise, ask and audit start from a finished report. Each folder's file of the same name is the stage itself, and the
others serve it.
"""
