package spark

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync"

	"github.com/wordloom/wordloom/cluster"
)

// The requests to driver/Driver.java. Each has some numbers and some bytes, and is
// answered by any records, and then by an end that says why it failed, if it did.
const (
	opRun = iota
	opPut
	opDrop
	opList
	opRead
)

const answerRecord = 0

// scheduler implements [cluster.Scheduler].
type scheduler struct {
	listener net.Listener
	// lost explains why the driver does not answer.
	lost    func() error
	secrets *strings.Replacer
	note    func(line string)
	// needs hears how much memory a task needs.
	needs func(bytes uint64)

	mu          sync.Mutex
	wire        *wire      // nil until the driver has connected
	connections []net.Conn // the second only tells the driver when this process ends
	frame       *cluster.Frame
}

func (s *scheduler) connect(ctx context.Context) error {
	if s.wire != nil {
		return s.wire.err
	}
	defer context.AfterFunc(ctx, func() { _ = s.listener.Close() })()
	for len(s.connections) < 2 {
		connection, err := s.listener.Accept()
		if err != nil {
			return err
		}
		s.connections = append(s.connections, connection)
	}
	s.wire = newWire(s.connections[0], s.connections[0])
	if partitions, tokens := s.wire.readInt(), s.wire.readInt(); partitions >= 0 {
		s.frame = &cluster.Frame{Partitions: partitions, Tokens: tokens != 0}
	}
	return s.wire.err
}

func (s *scheduler) close() {
	_ = s.listener.Close()
	for _, connection := range s.connections {
		_ = connection.Close()
	}
}

func (s *scheduler) ask(ctx context.Context, op int, numbers, content []byte, receive func([]byte) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.connect(ctx)
	if err == nil {
		defer context.AfterFunc(ctx, s.close)()
		err = s.exchange(op, numbers, content, receive)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case s.wire == nil || s.wire.err != nil:
		return s.lost()
	}
	return err
}

func (s *scheduler) exchange(op int, numbers, content []byte, receive func([]byte) error) (err error) {
	w := s.wire
	w.writeInt(op)
	w.writeBytes(numbers)
	w.writeBytes(content)
	w.flush()
	for {
		kind, answer := w.readInt(), w.readBytes()
		switch {
		case w.err != nil:
			return w.err
		case kind != answerRecord && len(answer) > 0:
			return s.explain(string(answer))
		case kind != answerRecord:
			return err
		case err == nil:
			err = receive(answer)
		}
	}
}

// explain keeps the first lines of a failure in Java, with a remedy where one is known.
func (s *scheduler) explain(failure string) error {
	failure, _, _ = strings.Cut(s.secrets.Replace(failure), "\n\tat ")
	failure = strings.Join(strings.Fields(strings.TrimPrefix(failure, "java.io.FileNotFoundException: ")), " ")
	switch {
	case strings.Contains(failure, "S3AFileSystem not found"):
		failure += "; add hadoop-aws of Spark's Hadoop version, as by the `spark_conf` spark.jars.packages"
	case strings.Contains(failure, `No FileSystem for scheme "s3"`):
		failure += "; write s3a://"
	case strings.Contains(failure, "OutOfMemoryError"):
		failure += "; raise spark.driver.memory or spark.executor.memory"
	}
	return errors.New(failure)
}

func (s *scheduler) Run(ctx context.Context, stage cluster.Stage, receive func([]byte) error) error {
	s.needs(stage.Memory)
	numbers := append(longs(stage.ID, stage.Input), longs(stage.First, stage.Tasks, stage.Outputs)...)
	err := s.ask(ctx, opRun, append(numbers, longs(stage.Pieces...)...), stage.Orders, receive)
	if err != nil {
		return fmt.Errorf("on the cluster, %w", err)
	}
	return nil
}

func (s *scheduler) Put(ctx context.Context, id cluster.ID, piece []byte) error {
	return s.ask(ctx, opPut, longs(id), piece, nil)
}

func (s *scheduler) Drop(ids ...cluster.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.wire != nil {
		_ = s.exchange(opDrop, longs(ids...), nil, nil) // the driver's end drops all
	}
}

func (s *scheduler) List(ctx context.Context, address string) (files []cluster.File, err error) {
	err = s.ask(ctx, opList, nil, []byte(address), func(record []byte) error {
		fields := strings.SplitN(string(record), "\x00", 3)
		size, err := strconv.ParseInt(fields[0], 10, 64)
		files = append(files, cluster.File{Address: fields[1], Within: fields[2], Size: size})
		return err
	})
	return files, err
}

func (s *scheduler) ReadAt(ctx context.Context, address string, p []byte, offset int64) error {
	return s.ask(ctx, opRead, longs(offset, int64(len(p))), []byte(address), func(content []byte) error {
		copy(p, content)
		return nil
	})
}
