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

	"github.com/wordloom/wordloom/internal/cluster"
	"github.com/wordloom/wordloom/internal/fileio"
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
	Cluster *cluster.Cluster

	private    string // a folder on this machine
	submit     *exec.Cmd
	listener   net.Listener
	connection net.Conn // nil until the first stage
	ended      chan struct{}
	complaint  string // Spark's first, to be read after ended
}

func findSubmit() (string, error) {
	if home := os.Getenv("SPARK_HOME"); home != "" {
		return exec.LookPath(filepath.Join(home, "bin", "spark-submit"))
	}
	return exec.LookPath("spark-submit")
}

// Start starts spark-submit. It does not wait for the cluster.
func Start(cfg Config) (_ *Application, err error) {
	submit, err := findSubmit()
	if err != nil {
		return nil, errors.New("spark-submit was not found; install pyspark 4 and Java 17, and put it on the PATH or set SPARK_HOME")
	}
	dir, err := filepath.Abs(filepath.Join(cfg.Dir, ".wordloom-spark-"+rand.Text()[:12]))
	if err = cmp.Or(err, os.Mkdir(dir, 0o777)); err != nil {
		return nil, fmt.Errorf("cannot work in %s: %w; choose another --spark-dir", cfg.Dir, fileio.Cause(err))
	}
	s := &Application{ended: make(chan struct{})}
	s.Cluster = &cluster.Cluster{Dir: dir, Schedule: s.schedule, Partitions: cfg.Partitions}
	if err := s.start(submit, cfg); err != nil {
		return nil, cmp.Or(fmt.Errorf("cannot start Spark: %w", err), s.removeFolders())
	}
	return s, nil
}

func (s *Application) start(submit string, cfg Config) (err error) {
	if s.private, err = os.MkdirTemp("", "wordloom-"); err != nil {
		return err
	}
	// Spark takes a file's name for a URL, so the program goes by a plain one.
	script, socket, link := filepath.Join(s.private, "driver.py"), filepath.Join(s.private, "socket"), filepath.Join(s.private, "wordloom")
	program, err := os.ReadFile(cfg.Program)
	if err = cmp.Or(err, os.WriteFile(script, driver, 0o600), os.WriteFile(link, program, 0o700)); err != nil {
		return err
	}
	if s.listener, err = net.Listen("unix", socket); err != nil {
		return err
	}
	args := []string{"--master", cfg.Master, "--deploy-mode", "client", "--name", "wordloom"}
	for _, setting := range cfg.Settings {
		args = append(args, "--conf", setting)
	}
	s.submit = exec.Command(submit, append(args, script, socket, link, s.Cluster.Dir)...)
	log, err := s.submit.StdoutPipe()
	s.submit.Stderr = s.submit.Stdout
	if err = cmp.Or(err, s.submit.Start()); err != nil {
		return cmp.Or(err, s.listener.Close())
	}
	go func() {
		s.follow(bufio.NewReader(log), cfg.Note)
		_ = s.submit.Wait() // its complaint says more
		_ = s.listener.Close()
		close(s.ended)
	}()
	return nil
}

var (
	noteworthy = regexp.MustCompile(`(Initial job has not accepted any resources|Failed to connect to master|Lost executor).*`)
	complaint  = regexp.MustCompile(`\bERROR\b|^Error|^Exception|^\w+Error|not found|is not set`)
)

func (s *Application) follow(log *bufio.Reader, note func(string)) {
	for {
		line, err := log.ReadString('\n')
		if found := noteworthy.FindString(line); found != "" && note != nil {
			note(found)
		} else if s.complaint == "" && complaint.MatchString(line) {
			s.complaint = strings.TrimSpace(line)
		}
		if err != nil {
			return
		}
	}
}

func (s *Application) schedule(ctx context.Context, stage cluster.Stage) (err error) {
	if s.connection == nil {
		stop := context.AfterFunc(ctx, func() { _ = s.listener.Close() })
		s.connection, err = s.listener.Accept()
		stop()
	}
	var failure string
	if err == nil {
		defer context.AfterFunc(ctx, func() { _ = s.connection.Close() })()
		if err = json.NewEncoder(s.connection).Encode(stage); err == nil {
			err = json.NewDecoder(s.connection).Decode(&failure)
		}
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		s.stop()
		return fmt.Errorf("spark-submit has ended (%s); check --spark and Spark's settings", cmp.Or(s.complaint, "it gave no reason"))
	case failure != "":
		return fmt.Errorf("on the cluster, %s", failure)
	}
	return nil
}

// stop gives Spark a while to end by itself, as it does when its socket closes.
func (s *Application) stop() {
	if _ = s.listener.Close(); s.connection != nil {
		_ = s.connection.Close()
	}
	select {
	case <-s.ended:
	case <-time.After(15 * time.Second):
		_ = s.submit.Process.Kill()
		<-s.ended
	}
}

// Close ends the application, and removes the work folder.
func (s *Application) Close() error {
	s.stop()
	return s.removeFolders()
}

func (s *Application) removeFolders() error {
	return errors.Join(os.RemoveAll(s.private), os.RemoveAll(s.Cluster.Dir))
}
