package main

import (
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/cmd/wordloom/internal/service"
)

func (a *app) serviceCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "python-service", Short: "Answer the calls of the Python package", Hidden: true}
	return a.command(cmd, 0, func([]string) error {
		// A blocking read of the next call would keep one core from the call in hand.
		if err := syscall.SetNonblock(syscall.Stdin, true); err != nil {
			return err
		}
		return service.Serve(a.ctx, os.NewFile(uintptr(syscall.Stdin), "standard input"), os.Stdout)
	})
}
