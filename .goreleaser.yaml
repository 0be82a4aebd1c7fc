version: 2
project_name: lolgrid

before:
  hooks:
    - go run ./cmd/lolgrid manuals .extras

builds:
  - main: ./cmd/lolgrid
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - LICENSE
      - docs/*
      - src: .extras/completions/*
        dst: completions
      - src: .extras/man/*
        dst: man

checksum:
  name_template: checksums.txt

nfpms:
  - formats: [deb, rpm]
    description: Multiplayer falling blocks in the terminal
    homepage: https://github.com/lolgrid/lolgrid
    maintainer: The lolgrid authors
    license: MIT
    section: games
    contents:
      # Installed, never enabled: a package must not open ports by itself.
      - src: docs/lolgrid.service
        dst: /usr/lib/systemd/system/lolgrid.service
      - src: .extras/man/*
        dst: /usr/share/man/man1
      - src: .extras/completions/lolgrid.bash
        dst: /usr/share/bash-completion/completions/lolgrid
      - src: .extras/completions/lolgrid.fish
        dst: /usr/share/fish/vendor_completions.d/lolgrid.fish
      - src: .extras/completions/_lolgrid
        dst: /usr/share/zsh/vendor-completions/_lolgrid
        packager: deb
      - src: .extras/completions/_lolgrid
        dst: /usr/share/zsh/site-functions/_lolgrid
        packager: rpm
      - src: LICENSE
        dst: /usr/share/doc/lolgrid/copyright

homebrew_casks:
  - description: Multiplayer falling blocks in the terminal
    homepage: https://github.com/lolgrid/lolgrid
    repository:
      owner: '{{ envOrDefault "HOMEBREW_TAP_OWNER" "lolgrid" }}'
      name: homebrew-tap
      token: "{{ .Env.HOMEBREW_TAP_TOKEN }}"
    skip_upload: auto
    manpages:
      - man/lolgrid.1
      - man/lolgrid-backup.1
      - man/lolgrid-bot.1
      - man/lolgrid-bots.1
      - man/lolgrid-cheese.1
      - man/lolgrid-daily.1
      - man/lolgrid-finesse.1
      - man/lolgrid-join.1
      - man/lolgrid-marathon.1
      - man/lolgrid-replay.1
      - man/lolgrid-restore.1
      - man/lolgrid-serve.1
      - man/lolgrid-sprint.1
      - man/lolgrid-ssh.1
      - man/lolgrid-tbp.1
      - man/lolgrid-ultra.1
      - man/lolgrid-zen.1
    completions:
      bash: completions/lolgrid.bash
      fish: completions/lolgrid.fish
      zsh: completions/_lolgrid
    # The binary is unsigned, so Gatekeeper would refuse to run it. This is not under
    # hooks, which GoReleaser writes as the postflight block that Homebrew deprecates.
    # The outer braces are GoReleaser's, and leave the inner ones for Homebrew.
    custom_block: |
      postflight_steps do
        on_macos do
          run "/usr/bin/xattr", args: ["-dr", "com.apple.quarantine", "{{ `{{staged_path}}` }}/lolgrid"]
        end
      end

release:
  github:
    owner: lolgrid
    name: lolgrid
  prerelease: auto
  footer: What is new for players and hosts is in CHANGELOG.md.

changelog:
  disable: true
