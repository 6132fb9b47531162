"""`make bench`: measure everything, and rewrite the appendix's tables."""

import platform
from importlib.metadata import version

from tests.benchmarks import build, error_rates, geometry, logistic, losses, shapes
from tests.benchmarks.harness import write_table

if __name__ == "__main__":
    for part in losses, error_rates, geometry, logistic, shapes, build:
        part.run()
    packages = ["numpy", "scipy", "scikit-learn", "firthmodels", "torch"]
    versions = {name: version(name) for name in packages}
    setting = {
        "system": f"{platform.system()}, {platform.machine()}",
        "python": platform.python_version(),
    }
    write_table("versions", [setting | versions])
