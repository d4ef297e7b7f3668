package main

import (
	"bufio"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wordloom/wordloom/embedding"
)

//go:embed tsne.py
var tsneScript string

// maps times t-SNE. The larger case has the English words down to a count of 1.
func (b *bench) maps() error {
	t := &table{[]string{"case", "program", "seconds", "peak MB", "neighbours kept"}}
	for _, c := range []struct{ name, words, minCount string }{{"tsne", "50000", "5"}, {"tsne-large", "200000", "1"}} {
		if !b.selected.MatchString(c.name) {
			continue
		}
		model, err := b.skipGram(english, "--min-count", c.minCount)
		if err != nil {
			return err
		}
		out := b.path("map.csv")
		row := func(program string, command ...string) error {
			m, err := measure(nil, command...)
			var score measurement
			if err == nil && b.python != "" {
				score, err = measure(nil, b.python, "-c", tsneScript, "score", model, c.words, out)
			}
			t.row(c.name, program, fmt.Sprintf("%.1f", m.seconds), fmt.Sprintf("%.0f", m.megabytes), string(score.output))
			return err
		}
		if err = row("wordloom", b.wordloom, "plot", model, "--top", c.words, "-o", out); err == nil && b.python != "" && c.name == "tsne" {
			err = row("openTSNE", b.python, "-c", tsneScript, "map", model, c.words, out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// server asks explore for the neighbours of one word after another.
func (b *bench) server() error {
	if !b.selected.MatchString("server") {
		return nil
	}
	path, err := b.skipGram(english)
	if err != nil {
		return err
	}
	m, err := embedding.Open(path)
	if err != nil {
		return err
	}
	defer m.Close()
	words, err := m.Words(m.Len())
	cmd := exec.Command(b.wordloom, "explore", path, "--addr", "127.0.0.1:0")
	out, pipeErr := cmd.StdoutPipe()
	if err = cmp.Or(err, pipeErr, cmd.Start()); err != nil {
		return err
	}
	defer cmd.Process.Kill() //nolint:errcheck // it may have ended
	address, err := bufio.NewReader(out).ReadString('\n')
	t := &table{[]string{"clients", "queries a second"}}
	for clients := 1; clients <= 64 && err == nil; clients *= 8 {
		var rate float64
		rate, err = load(strings.TrimSpace(address), words, clients)
		t.row(fmt.Sprint(clients), fmt.Sprintf("%.0f", rate))
	}
	return err
}

func load(address string, words []string, clients int) (perSecond float64, err error) {
	var (
		g     errgroup.Group
		asked atomic.Int64
	)
	start := time.Now()
	for range clients {
		g.Go(func() error {
			client := http.Client{Transport: &http.Transport{}}
			for time.Since(start) < 3*time.Second {
				response, err := client.Get(address + "api/similar?word=" + url.QueryEscape(words[int(asked.Add(1))%len(words)]))
				if err != nil {
					return err
				}
				_, err = io.Copy(io.Discard, response.Body)
				if err = cmp.Or(err, response.Body.Close()); err != nil || response.StatusCode != http.StatusOK {
					return cmp.Or(err, errors.New(response.Status))
				}
			}
			return nil
		})
	}
	err = g.Wait()
	return float64(asked.Load()) / time.Since(start).Seconds(), err
}
