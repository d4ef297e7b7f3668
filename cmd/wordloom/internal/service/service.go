// Package service lets the Python package call package wordloom through the pipes
// of a child process. It serves one call at a time, and ends with its input.
package service

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wordloom/wordloom"
)

const (
	// lastWork is how long a call may take to stop, and to save its checkpoint, once the client has gone.
	lastWork         = 5 * time.Second
	progressInterval = 100 * time.Millisecond
)

type service struct {
	inbox  chan *message
	models map[int]*wordloom.Model
	dir    string
	// current is a copy of the request that is being answered.
	current atomic.Pointer[header]

	mu           sync.Mutex // guards the rest
	out          *bufio.Writer
	lastProgress time.Time
}

// Serve answers calls until the input ends, which also stops the call in hand.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	s := &service{inbox: make(chan *message, 1), models: map[int]*wordloom.Model{}, out: bufio.NewWriterSize(out, 1<<16)}
	ctx, cancel := context.WithCancelCause(wordloom.WithMonitor(ctx, wordloom.Monitor{Note: s.note, Progress: s.progress}))
	defer cancel(nil)
	go func() { cancel(s.listen(in)) }()
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for request := s.receive(ctx); request != nil; request = s.receive(ctx) {
			s.send(s.answer(ctx, request))
		}
	}()
	<-ctx.Done()
	select {
	case <-stopped:
	case <-time.After(lastWork):
	}
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	return nil
}

// listen is never held up, since the client sends one message and then waits for one.
func (s *service) listen(in io.Reader) error {
	r := bufio.NewReaderSize(in, 1<<16)
	for {
		m, err := readMessage(r)
		if err != nil {
			return err
		}
		s.inbox <- m
	}
}

// receive returns nil once the client has gone.
func (s *service) receive(ctx context.Context) *message {
	select {
	case m := <-s.inbox:
		return m
	case <-ctx.Done():
		return nil
	}
}

func (s *service) send(m *message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := m.writeTo(s.out); err != nil {
		_ = s.failure(err).writeTo(s.out) // the result has no JSON form, or else the client has gone
	}
	_ = s.out.Flush()
}

func (s *service) note(text string) { s.send(&message{Op: "note", Result: s.respell(text)}) }

// respell names the frames of the current call, which the library reads as JSON Lines
// on standard input or in a temporary file.
func (s *service) respell(message string) string {
	request := s.current.Load()
	if request == nil {
		return message
	}
	var spellings []string
	if request.Source == "table" || request.Source == "spark" {
		spellings = []string{"standard input: line ", "the frame's row ", "standard input", "the frame"}
	}
	for _, path := range request.Frames {
		name := "the frame `" + strings.TrimSuffix(filepath.Base(path), ".jsonl") + "`"
		spellings = append(spellings, path+": line ", name+": row ", path, name)
	}
	return strings.NewReplacer(spellings...).Replace(message)
}

func (s *service) progress(p wordloom.Progress) {
	s.mu.Lock()
	due := p.Ended || time.Since(s.lastProgress) > progressInterval
	if due {
		s.lastProgress = time.Now()
	}
	s.mu.Unlock()
	if due && p.Scores == nil {
		report := map[string]any{"stage": p.Stage, "done": p.Done, "status": p.String(), "ended": p.Ended}
		s.send(&message{Op: "progress", Result: report})
	}
}

func (s *service) answer(ctx context.Context, request *message) *message {
	c := &call{service: s, ctx: ctx, message: request, reply: &message{Op: "done"}}
	s.current.Store(new(request.header))
	err := c.run()
	c.drain()
	if err != nil {
		return s.failure(err)
	}
	return c.reply
}

func (c *call) run() error {
	for _, number := range c.Close {
		if m := c.models[number]; m != nil {
			_ = m.Close() // it was only read
			delete(c.models, number)
		}
	}
	if c.Dir != "" && c.Dir != c.dir {
		if err := os.Chdir(c.Dir); err != nil {
			return err
		}
		c.dir = c.Dir
	}
	operation := operations[c.Op]
	if operation == nil {
		return fmt.Errorf("this wordloom program has no operation %q; install the package again, with the program of its version", c.Op)
	}
	return operation(c)
}

// failure tells the client what kind of exception to raise.
func (s *service) failure(err error) *message {
	report := map[string]any{"message": s.respell(err.Error())}
	reply := &message{Op: "error", Result: report}
	unknown, isUnknown := errors.AsType[*wordloom.UnknownWordError](err)
	invalid, isInvalid := errors.AsType[*wordloom.OptionError](err)
	switch {
	case isUnknown:
		report["kind"] = "word"
		reply.texts = []string{unknown.Word}
		for _, key := range unknown.Suggestions() {
			reply.texts = append(reply.texts, key.Word)
		}
	case isInvalid:
		report["kind"] = "option"
		reply.texts = []string{invalid.Option}
	case errors.Is(err, fs.ErrNotExist):
		report["kind"] = "missing"
	case errors.Is(err, fs.ErrPermission):
		report["kind"] = "permission"
	case errors.Is(err, wordloom.ErrMemory):
		report["kind"] = "memory"
	}
	return reply
}
