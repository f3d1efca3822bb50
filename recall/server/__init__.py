"""How is recall offered to other agents and machines? Imported only by `recall serve`."""
