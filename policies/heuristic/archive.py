"""Reading and writing the shared records: publications and the task board."""

from swarmworld_env.policies.heuristic import phrases
from swarmworld_env.policies.heuristic.atlas import Atlas
from swarmworld_env.policies.heuristic.notebook import NOTICEABLE, SERVICES, Notebook, Specimen
from swarmworld_env.policies.heuristic.outing import Outing
from swarmworld_env.policies.heuristic.phrases import Meaning
from swarmworld_env.records.designs import Recipe
from swarmworld_env.view import View

ADVANCE = 1.05
"""How far a finding must beat the archive's record to be worth everybody's reading."""
FADING = 0.98
"""Records fade a little at each outing, since some were lucky and some artifacts die."""
MOST_READ = 32
"""Publications read at one sitting, newest first, so that a flood of them costs little."""
RECENT_CLAIMS = 18


class Archivist:
    def __init__(self, notebook: Notebook, atlas: Atlas) -> None:
        self._notebook, self._atlas = notebook, atlas
        self._read = 0
        self._best_utility = 0.0
        self._records = [NOTICEABLE] * len(SERVICES)

    def read(self, view: View) -> None:
        if not view.briefing.contract.archive:
            return
        self._records = [max(NOTICEABLE, FADING * record) for record in self._records]
        for publication in view.publications[self._read :][-MOST_READ:]:
            self._atlas.hear(view, phrases.read(publication.text).tips)
            for evidence in publication.evidence:
                self._notebook.study(evidence, publication)
                self._best_utility = max(self._best_utility, evidence.utility or 0)
                if evidence.services:
                    self._records = list(map(max, self._records, evidence.services))
        self._read = len(view.publications)

    def publish_findings(self, view: View, outing: Outing) -> None:
        """Publish the agent's best test, and one leading artifact, if they are news."""
        if not view.briefing.contract.archive:
            return
        for material in self._notebook.materials[:1]:
            if material.evidence and not material.source and material.utility > self._best_utility:
                self._best_utility = material.utility
                finding = f"Tested a material of utility {material.utility:.2f}"
                self._publish(view, outing, finding, material.evidence, material.recipe)
        for ranked in self._notebook.leaders:
            if ranked and ranked[0].evidence and self.report(view, outing, ranked[0], ranked[0].evidence):
                return

    def report(self, view: View, outing: Outing, specimen: Specimen, evidence: str) -> bool:
        """Publish an inspection of an artifact that sets a record. Returns whether it does."""
        readings = zip(SERVICES, specimen.services, self._records, strict=True)
        news = [f"{service} {value:.2f}" for service, value, record in readings if value > ADVANCE * record]
        if not news or not view.briefing.contract.archive:
            return False
        self._records = list(map(max, self._records, specimen.services))
        self._publish(view, outing, f"{specimen.id} supplies {', '.join(news)}", evidence, specimen.recipe)
        specimen.evidence = None
        return True

    def _publish(
        self, view: View, outing: Outing, finding: str, evidence: str, recipe: Recipe | None
    ) -> None:
        """A recipe is of use only to those who can find its inputs and stations."""
        tips = self._atlas.directions(view, recipe) if recipe else ()
        outing.do("publish", text=phrases.write(Meaning(tips), finding), evidence=[evidence])


def claimed_services(view: View) -> list[str]:
    """What others have lately said that they work on."""
    tasks = view.tasks[-RECENT_CLAIMS:] if view.briefing.contract.task_board else ()
    return [
        service
        for task in tasks
        if task.author != view.agent
        for service in phrases.read(task.text).claims[:1]
    ]


def claim(view: View, outing: Outing, service: str) -> None:
    if view.briefing.contract.task_board:
        outing.do("claim_task", text=phrases.write(Meaning(claims=(service,))))
