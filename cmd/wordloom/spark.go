package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/spark"
)

func (a *app) sparkTaskCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "spark-task STAGE INDEX", Short: "Run one task for train --spark", Hidden: true}
	return a.command(cmd, 2, func(args []string) error {
		index, err := strconv.Atoi(args[1])
		if err != nil {
			return usageError{err}
		}
		return spark.RunTask(a.ctx, args[0], index, a.stdin, a.out)
	})
}
