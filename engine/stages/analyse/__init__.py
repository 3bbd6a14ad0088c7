"""After the last round: a playbook's steps, and the conclusions."""
