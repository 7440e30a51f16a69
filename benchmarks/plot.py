"""Draw the ratios in the first table of docs/benchmarks.md: `python -m benchmarks.plot`."""

import re

from matplotlib.figure import Figure

from recipes import ROOT

if __name__ == "__main__":
    page = (ROOT / "docs" / "benchmarks.md").read_text(encoding="utf-8").replace("`", "")
    rows = re.findall(r"^\| ([^|]+) \| (\w+) \|[^|]+\|[^|]+\| ([\d.]+)× \|", page, re.MULTILINE)[::-1]
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh([f"{step} ({peer})" for step, peer, _ in rows], [float(row[2]) for row in rows], color="#3b50c4")
    axes.bar_label(bars, [f"{row[2]}×" for row in rows], padding=3)
    axes.axvline(1, color="grey", linewidth=1)
    axes.set_xlabel("times as fast as the peer")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(ROOT / "docs" / "images" / "speed.png", dpi=130)
