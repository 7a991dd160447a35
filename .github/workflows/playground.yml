# Publishes the playground to GitHub Pages. In the repository's settings, the source of Pages must be
# "GitHub Actions".
name: playground

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup update --no-self-update stable
          rustup default stable
      # The runner comes with Node.js, and with Google Chrome, which the tests drive.
      - name: Build the site, and test it
        run: scripts/test-playground
      - uses: actions/upload-pages-artifact@v4
        with:
          path: playground/dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
