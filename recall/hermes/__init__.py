"""How is recall offered inside Hermes? The only package that imports Hermes.

Loading it must stay quick and cannot need a dependency, so the layers below are imported on
first use.
"""
