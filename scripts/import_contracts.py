"""A contract for import-linter, whose own can name what is forbidden but not all that is allowed."""

import sys

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output


class StandardLibraryOnly(Contract):
    """Nothing that `module` reaches, however indirectly, is a third party's."""

    module = fields.StringField()

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        start = str(self.module)
        allowed = {*sys.stdlib_module_names, *self.session_options["root_packages"]}
        foreign = {
            name for name in graph.find_upstream_modules(start) if name.partition(".")[0] not in allowed
        }
        chains = [graph.find_shortest_chain(start, name) for name in sorted(foreign)]
        return ContractCheck(kept=not chains, metadata={"chains": chains})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for chain in check.metadata["chains"]:
            output.print_error(" -> ".join(chain))
