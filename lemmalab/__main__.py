from .app.cli import main  # pyright: ignore[reportMissingImports]

main()
