"""Ways to show positions, readings and comparisons. Whatever needs solving is asked of the layers below."""
