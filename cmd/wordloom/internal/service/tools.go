package service

import (
	"fmt"
	"net"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/view/explore"
)

// namedModels gives the call's models the names in its texts.
func (c *call) namedModels() []*wordloom.Model {
	models := c.allModels()
	for i, m := range models {
		m.Name = c.texts[i]
	}
	return models
}

func (c *call) evaluate() error {
	var evaluation wordloom.Evaluation
	if err := c.decode(&evaluation); err != nil {
		return err
	}
	return c.result(wordloom.Evaluate(c.ctx, evaluation, c.namedModels()...))
}

func (c *call) compare() error {
	var comparison wordloom.Comparison
	if err := c.decode(&comparison); err != nil {
		return err
	}
	models := c.namedModels()
	if len(comparison.Word) == 0 && len(models) == 2 {
		return c.result(wordloom.Differences(c.ctx, comparison, models[0], models[1]))
	}
	return c.result(wordloom.Compare(c.ctx, comparison, models...))
}

// thesaurus takes a relation, or "similarity", and then the words.
func (c *call) thesaurus() error {
	var t wordloom.Thesaurus
	if err := c.decode(&t); err != nil {
		return err
	}
	relation, words := c.texts[0], c.texts[1:]
	if relation == "similarity" {
		return c.result(t.Similarity(c.ctx, words[0], words[1]))
	}
	return c.result(t.Related(c.ctx, relation, words...))
}

func (c *call) plot() error {
	var (
		what wordloom.Map
		to   wordloom.Output
	)
	if err := c.decode(&what, &to); err != nil {
		return err
	}
	return c.result(wordloom.Plot(c.ctx, c.model(), what, to))
}

func (c *call) clusters() error {
	var what wordloom.Map
	if err := c.decode(&what); err != nil {
		return err
	}
	atlas, err := c.model().Atlas(c.ctx, what)
	if err != nil {
		return err
	}
	return c.result(atlas.Clusters, nil)
}

// explore replies with the address of a server, which runs until the service ends.
func (c *call) explore() error {
	cfg := explore.Config{Framed: true}
	where := struct {
		Port int `json:"port"`
	}{}
	if err := c.decode(&cfg.Config, &where); err != nil {
		return err
	}
	if err := cfg.Validate(); err != nil {
		return err
	}
	l, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", where.Port))
	if err != nil {
		return err
	}
	models := c.namedModels()
	go func() {
		// The client no longer listens, so the server has no monitor.
		_ = explore.Serve(wordloom.WithMonitor(c.ctx, wordloom.Monitor{}), l, models, cfg)
	}()
	return c.result(fmt.Sprintf("http://%s/", l.Addr()), nil)
}
