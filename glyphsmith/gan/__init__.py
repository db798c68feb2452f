"""MA-Font: layers, generator, critics, objective, trainer and model files."""
