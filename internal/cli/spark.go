package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/spark"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/train"
)

var sparkFlags = []string{"partitions", "rounds", "spark-conf", "spark-dir", "spark-program"}

func (r *trainRun) registerSpark() {
	flags := r.cmd.Flags()
	flags.StringVar(&r.spark.Master, "spark", "", "train on the Spark cluster at this `address`, such as spark://host:7077")
	if r.local {
		_ = flags.MarkHidden("spark") // it is there to be refused with the reason
		return
	}
	flags.IntVar(&r.spark.Partitions, "partitions", 0, "how many Spark tasks share the work (default 8, and more for billions of words)")
	flags.StringArrayVar(&r.spark.Settings, "spark-conf", nil, "a Spark setting, as `name=value`; can be repeated")
	flags.StringVar(&r.spark.Dir, "spark-dir", "", "a `folder` that all machines share, for the work (default that of the model)")
	flags.StringVar(&r.spark.Program, "spark-program", "", "the wordloom `file` for the executors, if they cannot run this one")
}

func (r *trainRun) checkSpark(paths []string) error {
	switch {
	case !r.cmd.Flags().Changed("spark"):
		return rejectFlags(r.cmd, "without --spark", sparkFlags...)
	case r.local:
		return usagef("%s cannot use a cluster; leave out --spark, or train skipgram, cbow, fasttext or a count-based model", r.cmd.Name())
	case len(paths) == 0:
		return usagef("--spark has no effect on saved counts")
	case slices.Contains(paths, source.Stdin):
		return usagef("a cluster cannot read standard input; save it as a file on shared storage")
	case r.spark.Master == "":
		return usagef("--spark needs the cluster's address, such as spark://host:7077")
	}
	for _, setting := range r.spark.Settings {
		if !strings.Contains(setting, "=") {
			return usagef("--spark-conf is %q, but must be name=value", setting)
		}
	}
	trial := r.input.Config
	trial.Cluster = &corpus.Cluster{}
	if err := trial.Validate(); err != nil {
		return usageError{err}
	}
	return cmp.Or(requirePositive(r.cmd, "partitions", "rounds"), train.InRange("partitions", r.spark.Partitions, 0, 1<<16))
}

// startSpark has the corpus read on the cluster.
func (r *trainRun) startSpark() (s *spark.Application, err error) {
	cfg := r.spark
	cfg.Dir, cfg.Note = cmp.Or(cfg.Dir, filepath.Dir(r.Path)), func(line string) { r.note("Spark: %s", line) }
	if r.input.Threads > 1 && r.base != nil {
		cfg.Settings = append([]string{fmt.Sprint("spark.task.cpus=", r.input.Threads)}, cfg.Settings...)
	}
	if cfg.Program == "" {
		if cfg.Program, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	if s, err = spark.Start(cfg); err == nil {
		r.input.Cluster, r.input.Outputs = s.Cluster, append(r.input.Outputs, s.Cluster.Dir)
	}
	return s, err
}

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
