package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/cmd/wordloom/internal/service"
)

func (a *app) serviceCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "python-service", Short: "Answer the calls of the Python package", Hidden: true}
	return a.command(cmd, 0, func([]string) error { return service.Serve(a.ctx, a.stdin, os.Stdout) })
}
