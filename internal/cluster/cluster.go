// Package cluster runs jobs of map and reduce tasks on other machines. The
// packages that own the work define the jobs, and a scheduler places the tasks.
//
// A task is a run of the wordloom program, and is safe to repeat. Records go from
// map to reduce tasks through the scheduler. Arguments and results are files in a
// folder that all machines share.
package cluster

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"
)

// Cluster is a scheduler with its shared folder. It runs one job at a time. The
// public corpus.Cluster has the same fields, and converts to it.
type Cluster struct {
	Dir        string
	Partitions int
	// Schedule takes a [Stage] as JSON. It runs [Serve] for each map task, and then
	// for each reduce task with the frames that name it.
	Schedule func(ctx context.Context, stage string) error
}

// Stage is one run of a job, as a scheduler knows it.
type Stage struct {
	Job     string `json:"job"`
	Dir     string `json:"dir"`
	Maps    int    `json:"maps"`
	Reduces int    `json:"reduces"`
}

func (s Stage) argsPath() string { return filepath.Join(s.Dir, "args") }

// resultPath numbers the reduce tasks after the map tasks.
func (s Stage) resultPath(task int) string { return filepath.Join(s.Dir, fmt.Sprint("result", task)) }

// Job is work that can be spread over machines. Args must suit package gob.
//
// Declare a job as a literal of plain functions. A call in its declaration would
// run at start-up, and so link the job into programs that never use it.
type Job[Args any] struct {
	Name string
	// Reduce is nil for a job that is run with no reduce tasks.
	Map, Reduce func(context.Context, *Task[Args]) error
}

// Results names the files that a job's tasks wrote. They last until Remove, or the cluster's end.
type Results struct {
	Maps, Reduces []string
	dir           string
}

// Remove deletes the files.
func (r Results) Remove() { _ = os.RemoveAll(r.dir) } // the cluster's end tries again

// stagesStarted gives each stage a folder of its own.
var stagesStarted atomic.Int64

// Run runs the job. If progress is set, it hears how many map tasks are done.
func (j Job[Args]) Run(ctx context.Context, c *Cluster, args *Args, maps, reduces int, progress func(done int)) (Results, error) {
	dir := filepath.Join(c.Dir, fmt.Sprint(j.Name, stagesStarted.Add(1)))
	stage := Stage{Job: j.Name, Dir: dir, Maps: maps, Reduces: reduces}
	paths := make([]string, maps+reduces)
	for task := range paths {
		paths[task] = stage.resultPath(task)
	}
	results := Results{Maps: paths[:maps], Reduces: paths[maps:], dir: dir}

	if err := os.Mkdir(dir, 0o777); err != nil {
		return results, err
	}
	if err := WriteFile(stage.argsPath(), func(w io.Writer) error { return gob.NewEncoder(w).Encode(args) }); err != nil {
		return results, err
	}
	err := c.await(ctx, stage, func() {
		if progress != nil {
			progress(countFiles(results.Maps))
		}
	})
	if ctx.Err() != nil {
		return results, ctx.Err()
	}
	if err != nil {
		return results, err
	}
	if missing := len(paths) - countFiles(paths); missing > 0 {
		return results, fmt.Errorf("%d results are missing from %s; choose a `spark_dir` that all machines share", missing, dir)
	}
	return results, nil
}

// await schedules a stage, and calls tick now and then until it has ended.
func (c *Cluster) await(ctx context.Context, stage Stage, tick func()) error {
	encoded, err := json.Marshal(stage)
	if err != nil {
		return err
	}
	ended := make(chan error)
	go func() { ended <- c.Schedule(ctx, string(encoded)) }()
	ticks := time.Tick(500 * time.Millisecond)
	for {
		select {
		case err := <-ended:
			return err
		case <-ticks:
			tick()
		}
	}
}
