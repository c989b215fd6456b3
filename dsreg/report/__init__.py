"""The HTML report of a fit, and its plots for notebooks."""

from dsreg.report.page import render_report, write_report
from dsreg.report.plots import plot_dependencies, plot_gaussianity, plot_latents

__all__ = ["plot_dependencies", "plot_gaussianity", "plot_latents", "render_report", "write_report"]
