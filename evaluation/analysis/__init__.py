"""The paper's analysis of a society, from stored runs alone. Each function returns a pandas table."""

from swarmworld_env.extras import needs

with needs("analysis"):
    from swarmworld_env.evaluation.analysis.behaviour import (
        agent_features,
        contact_and_crowding,
        window_features,
    )
    from swarmworld_env.evaluation.analysis.descent import inheritance, lineages, provenance
    from swarmworld_env.evaluation.analysis.diffusion import adoption, adoptions
    from swarmworld_env.evaluation.analysis.networks import (
        communities,
        coordination,
        network_growth,
        network_structure,
        removal_curves,
        ties,
    )
    from swarmworld_env.evaluation.analysis.outcomes import (
        crossovers,
        endpoints,
        failed_decisions,
        frontier_curves,
        model_usage,
        paired_gains,
        service_coverage,
    )
    from swarmworld_env.evaluation.analysis.phenotyping import (
        artifact_centred_fraction,
        cluster_quality,
        phenotypes,
        transitions,
    )
    from swarmworld_env.evaluation.analysis.report import write_report
    from swarmworld_env.evaluation.analysis.seeds import by_seed, compare
    from swarmworld_env.evaluation.analysis.showcase import TooFewTechnologiesError, gallery, technologies
    from swarmworld_env.evaluation.analysis.societies import Societies, open_societies
    from swarmworld_env.evaluation.analysis.texts import text_crossing

__all__ = [
    "Societies",
    "TooFewTechnologiesError",
    "adoption",
    "adoptions",
    "agent_features",
    "artifact_centred_fraction",
    "by_seed",
    "cluster_quality",
    "communities",
    "compare",
    "contact_and_crowding",
    "coordination",
    "crossovers",
    "endpoints",
    "failed_decisions",
    "frontier_curves",
    "gallery",
    "inheritance",
    "lineages",
    "model_usage",
    "network_growth",
    "network_structure",
    "open_societies",
    "paired_gains",
    "phenotypes",
    "provenance",
    "removal_curves",
    "service_coverage",
    "technologies",
    "text_crossing",
    "ties",
    "transitions",
    "window_features",
    "write_report",
]
