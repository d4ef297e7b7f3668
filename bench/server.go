package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wordloom/wordloom/embedding"
)

// server asks serve for the neighbours of one word after another, in the default English model.
func (b *bench) server() error {
	if !b.selected.MatchString("server") {
		return nil
	}
	text, err := b.prepare(english)
	if err != nil {
		return err
	}
	first, second, served := b.path("first.wl"), b.path("second.wl"), b.path("served.wl")
	if _, err := measure(nil, b.wordloom, "train", text, "--approximate", "-o", first); err != nil {
		return err
	}
	for _, path := range []string{second, served} {
		if _, err := measure(nil, b.wordloom, "convert", first, path); err != nil {
			return err
		}
	}
	s, err := b.startServer(served)
	if err != nil {
		return err
	}
	defer s.process.Kill() //nolint:errcheck // it may have ended

	t := &table{[]string{"search", "clients", "queries a second", "resident MB"}}
	pause := func() error { time.Sleep(3 * time.Second); return nil }
	swaps := func() error { return s.swap(served, 50, first, second) }
	for _, c := range []struct {
		name, parameters string
		clients          int
		meanwhile        func() error
	}{
		{"exact", "&exact=true", 1, pause}, {"exact", "&exact=true", 64, pause},
		{"approximate", "", 1, pause}, {"approximate", "", 64, pause},
		{"approximate, across 50 swaps", "", 64, swaps}, {"approximate, across 50 more", "", 64, swaps},
	} {
		rate, err := s.load(c.parameters, c.clients, c.meanwhile)
		if err != nil {
			return err
		}
		resident, err := s.metric("process_resident_memory_bytes")
		if err != nil {
			return err
		}
		t.row(c.name, fmt.Sprint(c.clients), fmt.Sprintf("%.0f", rate), fmt.Sprintf("%.0f", resident/1e6))
	}
	return nil
}

type runningServer struct {
	process *os.Process
	host    string
	words   []string
}

func (b *bench) startServer(path string) (*runningServer, error) {
	m, err := embedding.Open(path)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	words, err := m.Words(m.Len())
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(b.wordloom, "serve", path, "--addr", "127.0.0.1:0")
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	address, err := bufio.NewReader(out).ReadString('\n')
	return &runningServer{cmd.Process, strings.Trim(strings.TrimPrefix(address, "http:"), "/\n"), words}, err
}

// load queries until meanwhile returns. Any failed request is an error.
func (s *runningServer) load(parameters string, clients int, meanwhile func() error) (perSecond float64, err error) {
	var (
		g     errgroup.Group
		asked atomic.Int64
	)
	ctx, stop := context.WithCancel(context.Background())
	start := time.Now()
	for range clients {
		g.Go(func() error {
			conn, err := net.Dial("tcp", s.host) // an http.Client would take more time than the server does
			if err != nil {
				return err
			}
			defer conn.Close()
			for answers := bufio.NewReader(conn); ctx.Err() == nil && err == nil; {
				word := s.words[asked.Add(1)*7919%int64(len(s.words))]
				err = ask(conn, answers, "/api/similar?word="+url.QueryEscape(word)+parameters)
			}
			return err
		})
	}
	err = meanwhile()
	stop()
	err = errors.Join(err, g.Wait())
	return float64(asked.Load()) / time.Since(start).Seconds(), err
}

func ask(conn net.Conn, answers *bufio.Reader, path string) error {
	if _, err := fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", path); err != nil {
		return err
	}
	response, err := http.ReadResponse(answers, nil)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", path, response.Status)
	}
	return cmp.Or(err, response.Body.Close())
}

// swap renames the models in turn over the served file, and waits until each is taken.
func (s *runningServer) swap(served string, times int, models ...string) error {
	const counter = "wordloom_model_swaps_total"
	for i := range times {
		before, err := s.metric(counter)
		if err != nil {
			return err
		}
		if err := os.Link(models[i%len(models)], served+".new"); err != nil {
			return err
		}
		err = os.Rename(served+".new", served)
		for now := before; now == before && err == nil; now, err = s.metric(counter) {
			time.Sleep(50 * time.Millisecond)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *runningServer) metric(name string) (float64, error) {
	response, err := http.Get("http://" + s.host + "/metrics")
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	match := regexp.MustCompile(`(?m)^` + name + `\S* (.*)`).FindSubmatch(text)
	if match == nil {
		return 0, cmp.Or(err, errors.New("the server has no metric "+name))
	}
	return strconv.ParseFloat(string(match[1]), 64)
}
