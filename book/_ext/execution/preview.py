"""Build one page alone, for `make page`.

A link to another page becomes plain text if its target exists, and fails if not.
"""

import pkgutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError
from sphinx.transforms.post_transforms import SphinxPostTransform

from .. import sources


def narrow(app: Sphinx, config: Config) -> None:
    if not config.preview:
        return
    pages = sources.pages(app.srcdir)
    found = [page for page in pages if Path(page).name == Path(config.preview).stem]
    if len(found) != 1:
        names = ", ".join(sorted(Path(page).name for page in pages))
        raise ConfigError(f"no page is named {config.preview}. Choose from: {names}")
    config.root_doc = found[0]
    config.include_patterns = [f"{found[0]}.md", "appendix/bibliography.md"]
    config.suppress_warnings = [*config.suppress_warnings, "toc"]


class LinksElsewhere(SphinxPostTransform):
    default_priority = 5  # Before any link is resolved.

    def run(self, **options: Any) -> None:
        if self.config.preview:
            for link in list(self.document.findall(addnodes.pending_xref)):
                if self.leads_elsewhere(link):
                    label = nodes.Text(link["reftarget"])  # In place of a title.
                    link.replace_self(link.children if link.astext() else label)

    def leads_elsewhere(self, link: addnodes.pending_xref) -> bool:
        target, source = link["reftarget"], self.env.srcdir
        if link["refdomain"] == "py":
            documented = self.env.domains.python_domain.objects
            return not documented and is_importable(target)
        if "doc" in (link["refdomain"], link["reftype"]):
            return any(
                Path(page).name == Path(target).name for page in sources.pages(source)
            )
        page = sources.labels(source).get(target.lstrip("#").lower())
        return page is not None and page not in self.env.found_docs


def is_importable(name: str) -> bool:
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        return False
    return True


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("preview", "", "env")
    app.connect("config-inited", narrow)
    app.add_post_transform(LinksElsewhere)
    return {"parallel_read_safe": True}
