hosts:
  host1: {user: ops, sudo_password: {env: LAB_SUDO}, recipes: ./site.yml}
