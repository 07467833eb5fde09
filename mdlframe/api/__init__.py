"""The calls behind `import mdlframe` and the command line."""
