"""The State panel, which shows where the research stands."""

from textual.content import Content

from engine.api.views import research_state
from store.records.dossier import Dossier
from store.records.state import ResearchState
from tui.formatting import ACCENT, GOOD, MUTED, WARN, dotted, line
from tui.panels.base import DossierPanel
from tui.watcher import RunWatcher
from tui.widgets.lines import TextView
from tui.widgets.wrap import wrap


class StatePanel(TextView, DossierPanel):
    """Where the research stands, as of its last finished step: the criteria, the candidate conclusions and their
    gaps, the directions given up, and doubts about sources. The reviewer never sees this."""

    NAME = "State"
    state = ResearchState()

    @classmethod
    def applies(cls, watcher: RunWatcher) -> bool:
        return watcher.run.kind == "research" and bool(watcher.latest.ended_rounds)

    def show_dossier(self, dossier: Dossier) -> None:
        self.state = research_state(dossier)
        self.reflow()

    def lay_out(self, width: int) -> list[Content]:
        state, point = self.state, ("· ", MUTED)
        parts = {
            "Success criteria": [
                (("✓ ", GOOD) if one.status == "met" else ("○ ", WARN), one.text, one.effect) for one in state.criteria
            ],
            "Candidate conclusions": [
                (point, one.text, dotted(one.confidence and f"{one.confidence} confidence", *one.gaps))
                for one in state.candidates
            ],
            "Rejected directions": [(point, one.direction, one.reason) for one in state.rejected],
            "Doubts about sources": [(point, f"[{one.source}] {one.text}", "") for one in state.doubts],
            "Frames": [
                (point, one.reframing.frame, dotted(one.outcome, f"by the {one.by}", one.reframing.reason))
                for one in state.frames
            ],
        }
        rows = []
        for heading, items in parts.items():
            rows += [Content(), line(heading, f"bold {ACCENT}")] * bool(items)
            for sign, text, remark in items:
                rows += wrap(line(text), width, Content.styled(*sign))
                rows += wrap(line(remark, MUTED), width, "  ") if remark else []
        return rows[1:]
