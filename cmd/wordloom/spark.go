package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/spark"
)

func (a *app) sparkTaskCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "spark-task", Short: "Serve the tasks of train --spark", Hidden: true}
	return a.command(cmd, 0, func([]string) error { return spark.ServeTasks(a.ctx, a.stdin, os.Stdout) })
}
