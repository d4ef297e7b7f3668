package wordloom

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/spark"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/tokenize"
)

// SparkFrame reads a DataFrame, and has [Train] work in its session of PySpark. It is for Python's
// package: serve is given the path of a Python file, whose function serve must be called there.
func SparkFrame(serve func(script string)) Source {
	return Source{paths: []string{source.Stdin}, serveSpark: serve, reader: strings.NewReader("")}
}

// useSession makes a frame's session the cluster.
func (r *run) useSession(s Source) error {
	if s.serveSpark == nil {
		return nil
	}
	if r.local {
		return option.Errorf("kind", "is %s, which cannot use a cluster; give it the frame's toPandas()", r.name)
	}
	err := reject(r.Options, "on a Spark DataFrame, whose session is used", "spark", "spark_conf")
	r.Spark = "session"
	return err
}

func (r *run) checkSpark() error {
	if r.Spark == "" {
		return reject(r.Options, "without `spark`", append([]string{"rounds"}, clusterOptions...)...)
	}
	for _, setting := range r.SparkConf {
		if !strings.Contains(setting, "=") { // it is not shown, since it may be a secret
			return option.Errorf("spark_conf", "must be name=value")
		}
	}
	return option.InRange("partitions", r.Partitions, 0, 1<<16)
}

// startSpark has the corpus read on the cluster.
func (r *run) startSpark(ctx context.Context) (application *spark.Application, err error) {
	cfg := spark.Config{
		Master: r.Spark, Program: r.SparkProgram, Settings: r.SparkConf, Partitions: r.Partitions, TaskMemory: r.taskMemory(),
		Note: func(line string) { notef(ctx, "Spark: %s", line) },
	}
	if r.trainsInRounds() {
		cfg.TaskCores = r.Threads
	}
	if cfg.Program == "" {
		if cfg.Program, err = exec.LookPath("wordloom"); err != nil {
			return nil, option.Errorf("spark_program", "must name the wordloom command for the executors, since it is not on the PATH")
		}
	}
	if serve := r.reading.source.serveSpark; serve != nil {
		application, err = spark.Attach(ctx, cfg, serve)
	} else {
		application, err = spark.Start(cfg)
	}
	if err != nil {
		return nil, err
	}
	r.reading.useCluster(ctx, application.Cluster)
	return application, nil
}

func (r *reading) useCluster(ctx context.Context, c *corpus.Cluster) {
	r.Cluster, r.Store = c, corpus.StoreOf(ctx, c)
	if c.Frame != nil && c.Frame.Tokens && r.Tokenizer.IsAuto() {
		r.Tokenizer.Kind = tokenize.Space
	}
}

func (r *run) trainsInRounds() bool { return slices.Contains(r.own, "rounds") }

// taskMemory is a guess at what a task needs, since Spark must be asked before the words are
// counted: a gibibyte to read or count, and for each number of the matrix 10 bytes.
func (r *run) taskMemory() uint64 {
	const usualWords, rowsPerWord = 1_000_000, 3
	if !r.trainsInRounds() {
		return 2 << 30
	}
	return 1<<30 + 10*uint64(rowsPerWord*cmp.Or(r.MaxWords, usualWords)*cmp.Or(r.Dim, r.defaults.Dim))
}
