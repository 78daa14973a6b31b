"""What a lesson's cells call: `show`, `check`, `working` and the like."""
