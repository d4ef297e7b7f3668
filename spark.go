package wordloom

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/spark"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/source"
)

func (r *run) checkSpark() error {
	if r.Spark == "" {
		return reject(r.Options, "without `spark`", append([]string{"rounds"}, clusterOptions...)...)
	}
	if s := r.reading.source; s.inMemory() || slices.Contains(s.paths, source.Stdin) {
		return option.Errorf("spark", "is given, but a cluster cannot read standard input or this program's memory; save the text as a file on shared storage")
	}
	for _, setting := range r.SparkConf {
		if !strings.Contains(setting, "=") {
			return option.Errorf("spark_conf", "is %q, but must be name=value", setting)
		}
	}
	trial := r.reading.Config
	trial.Cluster = &corpus.Cluster{}
	return firstError(option.Blame(trial.Validate()), option.InRange("partitions", r.Partitions, 0, 1<<16))
}

// startSpark has the corpus read on the cluster.
func (r *run) startSpark(ctx context.Context) (_ *spark.Application, err error) {
	cfg := spark.Config{
		Master: r.Spark, Dir: cmp.Or(r.SparkDir, filepath.Dir(r.Output)), Program: r.SparkProgram, Partitions: r.Partitions,
		Note: func(line string) { notef(ctx, "Spark: %s", line) },
	}
	if r.Threads > 1 && slices.Contains(r.own, "rounds") { // only word2vec's tasks have several workers
		cfg.Settings = []string{fmt.Sprint("spark.task.cpus=", r.Threads)}
	}
	cfg.Settings = append(cfg.Settings, r.SparkConf...)
	if cfg.Program == "" {
		if cfg.Program, err = exec.LookPath("wordloom"); err != nil {
			return nil, option.Errorf("spark_program", "must name the wordloom command for the executors, since it is not on the PATH")
		}
	}
	application, err := spark.Start(cfg)
	if err != nil {
		return nil, err
	}
	r.reading.Cluster = application.Cluster
	return application, nil
}
