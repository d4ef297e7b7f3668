// Package spark lets an Apache Spark cluster read, count and train.
//
//	s, err := spark.Start(spark.Config{Master: "spark://host:7077", Program: "/usr/bin/wordloom"})
//	defer s.Close()
//	c, err := corpus.Load(ctx, []string{"hdfs://host/texts"}, corpus.Config{Cluster: s.Cluster})
//	model, err := word2vec.Train(ctx, c, word2vec.Config{})
//
// Spark schedules, carries all data and retries. The wordloom program does the tasks.
package spark

import (
	"bufio"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/text/corpus"
)

//go:embed driver/driver.py driver/*.java
var driverFiles embed.FS

// Config holds the options.
type Config struct {
	// Master is the cluster's address, as spark-submit takes it.
	Master string
	// Program is a wordloom of this version that the executors can run.
	Program string
	// Settings are Spark's own, as name=value.
	Settings []string
	// Partitions is how many tasks share the work: by default 8, and more for billions of words.
	Partitions int
	// TaskCores and TaskMemory, in bytes outside the JVM, are asked of Spark for each task, unless Settings say otherwise.
	TaskCores  int
	TaskMemory uint64
	// Note, if set, hears Spark's lines about waiting and about lost machines.
	Note func(line string)
}

// Application is wordloom's work on Spark.
type Application struct {
	// Cluster goes into a corpus.Config. What is read with it lasts until Close.
	Cluster *corpus.Cluster

	folder     string // for the driver's files and its socket
	scheduler  *scheduler
	submit     *exec.Cmd // nil in a session that was already running
	ended      chan struct{}
	firstError string // in Spark's log, to be read after ended
}

func findSubmit() (string, error) {
	if home := os.Getenv("SPARK_HOME"); home != "" {
		return exec.LookPath(filepath.Join(home, "bin", "spark-submit"))
	}
	return exec.LookPath("spark-submit")
}

// Start starts spark-submit. It does not wait for the cluster.
func Start(cfg Config) (*Application, error) {
	submit, err := findSubmit()
	if err != nil {
		return nil, errors.New("spark-submit was not found; install pyspark 4 and Java, and put it on the PATH or set SPARK_HOME")
	}
	return launch(cfg, func(a *Application) error { return a.startSubmit(submit, cfg) })
}

// Attach works in a session of PySpark that is running, whose own settings hold. It gives
// serve the path of a Python file, whose function serve must be called in that session.
func Attach(ctx context.Context, cfg Config, serve func(script string)) (*Application, error) {
	cfg.TaskMemory = 0
	return launch(cfg, func(a *Application) error {
		serve(a.path("driver/driver.py"))
		err := a.scheduler.connect(ctx)
		a.Cluster.Frame = a.scheduler.frame
		return cmp.Or(ctx.Err(), err)
	})
}

func launch(cfg Config, start func(*Application) error) (a *Application, err error) {
	if cfg.Note == nil {
		cfg.Note = func(string) {}
	}
	a = &Application{ended: make(chan struct{})}
	a.scheduler = &scheduler{lost: a.lost, secrets: hiding(cfg.Settings), needs: cfg.memoryWarning(), note: cfg.Note}
	a.Cluster = &corpus.Cluster{Scheduler: a.scheduler, Partitions: cfg.Partitions}
	if a.folder, err = os.MkdirTemp("", "wordloom-"); err == nil {
		err = a.prepare(cfg)
	}
	if err == nil {
		err = start(a)
	}
	if err != nil {
		_ = a.Close() // the first failure says more
		return nil, fmt.Errorf("cannot start Spark: %w", err)
	}
	return a, nil
}

// memoryWarning returns what warns, once, of a task that needs more than was asked for.
func (cfg Config) memoryWarning() func(needed uint64) {
	quiet := cfg.TaskMemory == 0 || !strings.HasPrefix(cfg.Master, "yarn") && !strings.HasPrefix(cfg.Master, "k8s")
	return func(needed uint64) {
		if !quiet && needed > cfg.TaskMemory {
			cfg.Note("each task needs " + humanize.IBytes(needed) + " outside the JVM; if executors are killed, raise spark.executor.memoryOverhead")
			quiet = true
		}
	}
}

func (a *Application) path(name string) string { return filepath.Join(a.folder, name) }

func (a *Application) prepare(cfg Config) error {
	program, err := filepath.Abs(cfg.Program)
	if err == nil {
		_, err = os.Stat(program)
	}
	if err != nil {
		return err
	}
	job, _ := json.Marshal(map[string]any{"program": program, "defaults": cfg.defaults(), "task_memory": cfg.TaskMemory}) // plain values
	err = errors.Join(os.CopyFS(a.folder, driverFiles),
		os.WriteFile(a.path("driver/job.json"), job, 0o600),
		os.WriteFile(a.path("driver/settings"), properties(cfg.Settings), 0o600))
	if err == nil {
		a.scheduler.listener, err = net.Listen("unix", a.path("driver/socket"))
	}
	return err
}

func (a *Application) startSubmit(program string, cfg Config) error {
	submit := exec.Command(program, "--master", cfg.Master, "--deploy-mode", "client", "--name", "wordloom",
		"--properties-file", a.path("driver/settings"), "--load-spark-defaults", a.path("driver/driver.py"))
	submit.Env = append(os.Environ(), "SPARK_SUBMIT_OPTS="+driverJava+" "+os.Getenv("SPARK_SUBMIT_OPTS"))
	log, err := submit.StdoutPipe()
	if err != nil {
		return err
	}
	submit.Stderr = submit.Stdout
	if err := submit.Start(); err != nil {
		return err
	}
	a.submit = submit
	go func() {
		a.followLog(bufio.NewReader(log))
		_ = submit.Wait() // firstError says more
		_ = a.scheduler.listener.Close()
		close(a.ended)
	}()
	return nil
}

// followLog reads Spark's log to its end.
func (a *Application) followLog(log *bufio.Reader) {
	noteworthy := regexp.MustCompile(`(Initial job has not accepted any resources|Failed to connect to master|Lost executor).*`)
	failure := regexp.MustCompile(`\bERROR\b|^Error|^Exception|^\w+Error|^: |not found|is not set`)
	for {
		line, err := log.ReadString('\n')
		line = a.scheduler.secrets.Replace(line)
		if found := noteworthy.FindString(line); found != "" {
			a.scheduler.note(found)
		} else if a.firstError == "" && failure.MatchString(line) {
			a.firstError = strings.TrimSpace(line)
		}
		if err != nil {
			return
		}
	}
}

func (a *Application) lost() error {
	a.stop()
	if a.submit == nil {
		return errors.New("the Spark session has ended")
	}
	return fmt.Errorf("spark-submit has ended (%s); check `spark` and Spark's settings", cmp.Or(a.firstError, "it gave no reason"))
}

// stop gives Spark a while to end by itself, as it does when its socket closes.
func (a *Application) stop() {
	if a.scheduler.listener != nil {
		a.scheduler.close()
	}
	if a.submit == nil {
		return
	}
	select {
	case <-a.ended:
	case <-time.After(15 * time.Second):
		_ = a.submit.Process.Kill()
		<-a.ended
	}
}

// Close ends the work, and frees all that it kept on the cluster.
func (a *Application) Close() error {
	a.stop()
	return os.RemoveAll(a.folder)
}
