// Package spark lets an Apache Spark cluster read, count and train.
//
//	s, err := spark.Start(spark.Config{Master: "spark://host:7077", Dir: "/shared", Program: "/usr/bin/wordloom"})
//	defer s.Close()
//	c, err := corpus.Load(ctx, paths, corpus.Config{Cluster: s.Cluster})
//	model, err := word2vec.Train(ctx, c, word2vec.Config{})
//
// Spark schedules, shuffles and retries. The tasks are runs of the wordloom program.
package spark

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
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

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/text/corpus"
)

//go:embed driver.py
var driver []byte

// Config holds the options.
type Config struct {
	// Master is the cluster's address, as spark-submit takes it.
	Master string
	// Dir is a folder that all machines have at this path. The work is kept in a folder within it.
	Dir string
	// Program is a wordloom of this version that the executors can run.
	Program string
	// Settings are Spark's own, as name=value.
	Settings []string
	// Partitions is how many tasks share the work: by default 8, and more for billions of words.
	Partitions int
	// Note, if set, hears Spark's lines about waiting and about lost machines.
	Note func(line string)
}

// Application is a running spark-submit.
type Application struct {
	// Cluster goes into a corpus.Config. What is read with it lasts until Close.
	Cluster *corpus.Cluster

	localDir   string // for the driver's script and its socket
	submit     *exec.Cmd
	listener   net.Listener
	connection net.Conn // to the driver; nil until the first stage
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
	dir, err := makeWorkDir(cfg.Dir)
	if err != nil {
		return nil, fmt.Errorf("cannot work in %s: %w; choose another `spark_dir`", cfg.Dir, fileio.Cause(err))
	}
	a := &Application{ended: make(chan struct{})}
	a.Cluster = &corpus.Cluster{Dir: dir, Schedule: a.schedule, Partitions: cfg.Partitions}
	if err := a.start(submit, cfg); err != nil {
		_ = a.removeFolders() // the first failure says more
		return nil, fmt.Errorf("cannot start Spark: %w", err)
	}
	return a, nil
}

func makeWorkDir(parent string) (string, error) {
	dir, err := filepath.Abs(filepath.Join(parent, ".wordloom-spark-"+rand.Text()[:12]))
	if err != nil {
		return "", err
	}
	return dir, os.Mkdir(dir, 0o777)
}

func (a *Application) start(submit string, cfg Config) (err error) {
	if a.localDir, err = os.MkdirTemp("", "wordloom-"); err != nil {
		return err
	}
	script := filepath.Join(a.localDir, "driver.py")
	if err := os.WriteFile(script, driver, 0o600); err != nil {
		return err
	}
	// Spark takes a file's name for a URL, so the program goes by a plain one.
	program := filepath.Join(a.localDir, "wordloom")
	if err := copyProgram(program, cfg.Program); err != nil {
		return err
	}
	socket := filepath.Join(a.localDir, "socket")
	if a.listener, err = net.Listen("unix", socket); err != nil {
		return err
	}

	args := []string{"--master", cfg.Master, "--deploy-mode", "client", "--name", "wordloom"}
	for _, setting := range cfg.Settings {
		args = append(args, "--conf", setting)
	}
	a.submit = exec.Command(submit, append(args, script, socket, program, a.Cluster.Dir)...)
	log, err := startLogged(a.submit)
	if err != nil {
		_ = a.listener.Close()
		return err
	}
	go func() {
		a.followLog(log, cfg.Note)
		_ = a.submit.Wait() // firstError says more
		_ = a.listener.Close()
		close(a.ended)
	}()
	return nil
}

func copyProgram(to, from string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o700)
}

// startLogged starts a command, and returns its standard output and error as one.
func startLogged(cmd *exec.Cmd) (*bufio.Reader, error) {
	log, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cmd.Stderr = cmd.Stdout
	return bufio.NewReader(log), cmd.Start()
}

// followLog reads Spark's log to its end.
func (a *Application) followLog(log *bufio.Reader, note func(string)) {
	noteworthy := regexp.MustCompile(`(Initial job has not accepted any resources|Failed to connect to master|Lost executor).*`)
	failure := regexp.MustCompile(`\bERROR\b|^Error|^Exception|^\w+Error|not found|is not set`)
	for {
		line, err := log.ReadString('\n')
		if found := noteworthy.FindString(line); found != "" && note != nil {
			note(found)
		} else if a.firstError == "" && failure.MatchString(line) {
			a.firstError = strings.TrimSpace(line)
		}
		if err != nil {
			return
		}
	}
}

func (a *Application) schedule(ctx context.Context, stage string) error {
	failure, err := a.askDriver(ctx, stage)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		a.stop()
		return fmt.Errorf("spark-submit has ended (%s); check `spark` and Spark's settings", cmp.Or(a.firstError, "it gave no reason"))
	case failure != "":
		return fmt.Errorf("on the cluster, %s", failure)
	}
	return nil
}

// askDriver sends driver.py a stage, and waits for its answer: why the stage failed, or "".
func (a *Application) askDriver(ctx context.Context, stage string) (failure string, err error) {
	if a.connection == nil {
		stopWatching := context.AfterFunc(ctx, func() { _ = a.listener.Close() })
		a.connection, err = a.listener.Accept()
		stopWatching()
		if err != nil {
			return "", err
		}
	}
	stopWatching := context.AfterFunc(ctx, func() { _ = a.connection.Close() })
	defer stopWatching()
	if _, err := fmt.Fprintln(a.connection, stage); err != nil {
		return "", err
	}
	err = json.NewDecoder(a.connection).Decode(&failure)
	return failure, err
}

// stop gives Spark a while to end by itself, as it does when its socket closes.
func (a *Application) stop() {
	_ = a.listener.Close()
	if a.connection != nil {
		_ = a.connection.Close()
	}
	select {
	case <-a.ended:
	case <-time.After(15 * time.Second):
		_ = a.submit.Process.Kill()
		<-a.ended
	}
}

// Close ends the application, and removes the work folder.
func (a *Application) Close() error {
	a.stop()
	return a.removeFolders()
}

func (a *Application) removeFolders() error {
	return errors.Join(os.RemoveAll(a.localDir), os.RemoveAll(a.Cluster.Dir))
}
