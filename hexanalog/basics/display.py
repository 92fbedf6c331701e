"""The one hook by which a result draws itself in a notebook."""


class Drawable:
    """Whatever `picture` can draw."""

    def _repr_svg_(self) -> str | None:
        # The one import that runs upwards. It also spares those who draw nothing the time to load it.
        from hexanalog.views.pictures.results import notebook_svg

        return notebook_svg(self)
