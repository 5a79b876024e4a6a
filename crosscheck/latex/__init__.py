"""From LaTeX to chains of relations between syntax trees."""
