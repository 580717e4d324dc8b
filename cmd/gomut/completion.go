package main

import (
	"io"

	"github.com/alecthomas/kong"

	"github.com/gomut/gomut/internal/cli/completion"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCmd) Help() string {
	return `Examples:

  eval "$(gomut completion bash)"     in ~/.bashrc
  source <(gomut completion zsh)      in ~/.zshrc, after compinit
  gomut completion fish | source      in ~/.config/fish/config.fish`
}

func (c *completionCmd) Run(parsed *kong.Context, env *environment) error {
	script := map[string]func(*kong.Node) string{"bash": completion.Bash, "zsh": completion.Zsh, "fish": completion.Fish}[c.Shell]
	_, err := io.WriteString(env.stdout, script(parsed.Model.Node))
	return err
}
