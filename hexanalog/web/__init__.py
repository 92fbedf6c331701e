"""The workbench in the browser. The page holds no rules and no physics, and asks for all that it shows."""
