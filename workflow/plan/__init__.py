"""From a study's file to its runs and jobs: their settings, their cost, and what reruns."""
