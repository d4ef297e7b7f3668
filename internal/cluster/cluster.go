// Package cluster runs jobs of map and reduce tasks on other machines. The
// packages that own the work define the jobs, and a [Scheduler] places the tasks.
//
// A task is a run of the wordloom program, and is safe to repeat. Records go from
// map to reduce tasks through the scheduler. Arguments and results are files in a
// folder that all machines share.
package cluster

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/wordloom/wordloom/internal/fileio"
)

// Stage is what a scheduler knows of a job. It runs [Serve] for each map task,
// and then for each reduce task with the frames that name it.
type Stage struct {
	Job     string `json:"job"`
	Dir     string `json:"dir"`
	Maps    int    `json:"maps"`
	Reduces int    `json:"reduces"`
}

// Scheduler runs every task of a stage to a good end, or returns why it could not.
type Scheduler func(ctx context.Context, s Stage) error

// Cluster is a scheduler with its folder. It runs one job at a time.
type Cluster struct {
	Dir      string
	Schedule Scheduler
	// Partitions is how many tasks share the training, or 0 to go by the corpus.
	Partitions int
	stages     int
}

// Task is one of a job's map or reduce tasks.
type Task[Args any] struct {
	Args  *Args
	Index int
	Stage
	// Emit sends a map task's record, in pieces that are joined, to a reduce task.
	Emit func(reduce int, pieces ...[]byte) error
	// Records are a reduce task's, in the order of their map tasks. Each is aligned for any number.
	Records [][]byte
	// Out takes the task's result.
	Out io.Writer
}

// Job is work that can be spread over machines. Args must suit package gob.
type Job[Args any] struct{ name string }

var jobs = map[string]func(ctx context.Context, s Stage, index int, in io.Reader, out io.Writer) error{}

// NewJob registers a job. reduce may be nil.
func NewJob[Args any](name string, mapper, reduce func(context.Context, *Task[Args]) error) Job[Args] {
	jobs[name] = func(ctx context.Context, s Stage, index int, in io.Reader, out io.Writer) (err error) {
		t := &Task[Args]{Args: new(Args), Index: index, Stage: s}
		if err := Decode(filepath.Join(s.Dir, "args"), t.Args); err != nil {
			return fmt.Errorf("%w; every executor must see the work folder at this path, so choose a --spark-dir on shared storage", err)
		}
		return WriteFile(filepath.Join(s.Dir, fmt.Sprint("result", index)), func(w io.Writer) error {
			if t.Out = w; index < s.Maps {
				sender := newSender(out, index, s.Reduces)
				t.Emit = sender.send
				if err := mapper(ctx, t); err != nil {
					return err
				}
				return sender.end()
			}
			if t.Records, err = receive(in, s.Maps); err != nil {
				return err
			}
			t.Index -= s.Maps
			return reduce(ctx, t)
		})
	}
	return Job[Args]{name}
}

// Serve runs a task. Reduce tasks are numbered after the map tasks.
func Serve(ctx context.Context, s Stage, index int, in io.Reader, out io.Writer) error {
	if jobs[s.Job] == nil {
		return fmt.Errorf("there is no job %q; the executors need the same version of wordloom", s.Job)
	}
	return jobs[s.Job](ctx, s, index, in, out)
}

// Results names the files that a job's tasks wrote. They last until Remove, or the cluster's end.
type Results struct {
	Maps, Reduces []string
	dir           string
}

// Remove deletes the files.
func (r Results) Remove() { _ = os.RemoveAll(r.dir) } // the cluster's end tries again

// Run runs the job. If progress is set, it hears how many map tasks are done.
func (j Job[Args]) Run(ctx context.Context, c *Cluster, args *Args, maps, reduces int, progress func(done int)) (Results, error) {
	c.stages++
	r := Results{dir: filepath.Join(c.Dir, fmt.Sprint(j.name, c.stages))}
	var paths []string
	for i := range maps + reduces {
		paths = append(paths, filepath.Join(r.dir, fmt.Sprint("result", i)))
	}
	r.Maps, r.Reduces = paths[:maps], paths[maps:]
	err := os.Mkdir(r.dir, 0o777)
	if err == nil {
		err = WriteFile(filepath.Join(r.dir, "args"), func(w io.Writer) error { return gob.NewEncoder(w).Encode(args) })
	}
	if err != nil {
		return r, err
	}
	ended := make(chan error)
	go func() { ended <- c.Schedule(ctx, Stage{j.name, r.dir, maps, reduces}) }()
	for tick := time.Tick(500 * time.Millisecond); ; {
		select {
		case err := <-ended:
			if missing := len(paths) - countFiles(paths); err == nil && missing > 0 {
				err = fmt.Errorf("%d results are missing from %s; choose a --spark-dir that all machines share", missing, r.dir)
			}
			return r, cmp.Or(ctx.Err(), err)
		case <-tick:
			if progress != nil {
				progress(countFiles(r.Maps))
			}
		}
	}
}

func countFiles(paths []string) (n int) {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			n++
		}
	}
	return n
}

// WriteFile makes a file appear whole or not at all. It need not outlive a crash, so it is not synced.
func WriteFile(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path+"."+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, fileio.Cause(err))
	}
	w := bufio.NewWriterSize(file, 1<<16)
	if err = cmp.Or(write(w), w.Flush(), file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return err
	}
	return os.Rename(file.Name(), path)
}

// Decode reads a file that package gob wrote.
func Decode(path string, v any) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, fileio.Cause(err))
	}
	defer file.Close()
	return gob.NewDecoder(file).Decode(v)
}

// File reads a file of the shared folder, without keeping it open.
type File string

// ReadAt implements [io.ReaderAt].
func (f File) ReadAt(p []byte, offset int64) (int, error) {
	file, err := os.Open(string(f))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(p, offset)
}
