"""A frame of text as Markdown, LaTeX or terminal text. A column named "group\\nname" stands under a shared heading."""

from collections.abc import Callable, Collection, Hashable
from itertools import groupby

import pandas as pd
from tabulate import LATEX_ESCAPE_RULES, tabulate

type Cells = Collection[tuple[Hashable, str]]  # (index, column)

_MATHS = {"±": r"\pm", "²": "^2", "×": r"\times", "→": r"\to", "≥": r"\geq", "≤": r"\leq", "−": "-", "ℓ": r"\ell"}
_MATHS |= {"β": r"\beta", "γ": r"\gamma", "δ": r"\delta", "ε": r"\varepsilon", "λ": r"\lambda", "ρ": r"\rho"}
_MATHS |= {"σ": r"\sigma", "τ": r"\tau", "ᵀ": r"^\top", "≈": r"\approx", "↑": r"\uparrow", "↓": r"\downarrow", "|": "|"}
_TO_LATEX = str.maketrans(LATEX_ESCAPE_RULES | {symbol: f"${command}$" for symbol, command in _MATHS.items()})
_TO_MARKDOWN = str.maketrans({"|": r"\|", "<": "&lt;", "*": r"\*", "\n": "<br>"})


def _tex(text: str) -> str:
    return text.translate(_TO_LATEX).replace(r"$\ell$1", r"$\ell_1$")


def _body(frame: pd.DataFrame, bold: Cells, escape: Callable[[str], str], in_bold: str) -> list[list[str]]:
    return [
        [(in_bold if (i, name) in bold else "{}").format(escape(str(text))) for name, text in row.items()]
        for i, row in frame.iterrows()
    ]


def _md(text: str) -> str:
    return text.translate(_TO_MARKDOWN)


def markdown(frame: pd.DataFrame, bold: Cells = ()) -> str:
    lines = [[_md(str(name)) for name in frame], ["---"] * frame.shape[1], *_body(frame, bold, _md, "**{}**")]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _headings(frame: pd.DataFrame) -> list[tuple[str, list[str]]]:
    """Each shared heading, which may be empty, with the names under it."""
    parts = [str(name).rpartition("\n") for name in frame]
    return [(group, [part[2] for part in run]) for group, run in groupby(parts, lambda part: part[0])]


def terminal(frame: pd.DataFrame) -> str:
    headings = _headings(frame)
    names = [f"{group * (i == 0)}\n{name}" for group, under in headings for i, name in enumerate(under)]
    grouped = any(group for group, _ in headings)
    return tabulate(frame.to_numpy().tolist(), names if grouped else list(frame), disable_numparse=True)


def latex(frame: pd.DataFrame, bold: Cells, caption: str, label: str) -> str:
    """A booktabs table, which shrinks only if it is wider than the text."""
    spans, rules, names = [], "", []
    for group, under in _headings(frame):
        spans.append(rf"\multicolumn{{{len(under)}}}{{c}}{{{_tex(group)}}}")
        rules += rf"\cmidrule(lr){{{len(names) + 1}-{len(names) + len(under)}}}" * bool(group)
        names += map(_tex, under)
    lines = [" & ".join(spans) + rf" \\ {rules}"] * bool(rules) + [" & ".join(names) + r" \\ \midrule"]
    in_blocks = (frame.iloc[:, 0] == "").any()
    for position, cells in enumerate(_body(frame, bold, _tex, r"\textbf{{\boldmath {}}}")):
        space = r"\addlinespace" * bool(position and in_blocks and cells[0])
        lines.append(rf"{space}{{}}{' & '.join(cells)} \\")  # {} ends the last command, should a cell open with [
    return "\n".join(
        [
            r"\begin{table}% needs booktabs and graphicx",
            r"\centering\footnotesize\setlength{\tabcolsep}{3pt}\setlength{\belowcaptionskip}{4pt}",
            rf"\caption{{{_tex(caption)}}}\label{{tab:{label}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{@{{}}{'l' * len(names)}@{{}}}}\toprule",
            *lines,
            r"\bottomrule\end{tabular}}",
            r"\end{table}",
            "",
        ]
    )
