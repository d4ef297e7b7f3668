package loop

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/tensors"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/saved"
)

// The layout of a checkpoint is in docs/formats.md.
const (
	formatName = "wordloom-checkpoint"

	defaultInterval = 30 * time.Second
)

// Identity is what a run's result depends on.
type Identity struct {
	Kind    string                     `json:"kind"`
	Options map[string]json.RawMessage `json:"options"`
	// Inputs has a hash of each input, by what a user would call it.
	Inputs map[string]uint64 `json:"inputs"`
}

// Hasher returns the hash of an input.
type Hasher func() (uint64, error)

// Identify returns the identity of a run with this record and these inputs.
func Identify(record embedding.Training, inputs map[string]Hasher) (Identity, error) {
	id := Identity{record.Kind, record.Options, map[string]uint64{}}
	for name, hash := range inputs {
		sum, err := hash()
		if err != nil {
			return id, err
		}
		id.Inputs[name] = sum
	}
	return id, nil
}

// difference names the first thing that has changed since old.
func (id *Identity) difference(old *Identity) string {
	if id.Kind != old.Kind {
		return fmt.Sprintf("it is of %s, not %s", old.Kind, id.Kind)
	}
	// The corpus comes first, since defaults follow it. Only what the checkpoint hashed can be compared.
	for _, name := range slices.Sorted(maps.Keys(old.Inputs)) {
		if id.Inputs[name] != old.Inputs[name] {
			return strings.ReplaceAll(name, "--from", "`from`") + " has changed" // as format 1 names it
		}
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(id.Options)), slices.Sorted(maps.Keys(old.Options))) {
		if was, is := string(old.Options[name]), string(id.Options[name]); was != is {
			return fmt.Sprintf("`%s` was %s and is now %s", name, cmp.Or(was, "not set"), cmp.Or(is, "not set"))
		}
	}
	return ""
}

func (l *Loop) identify() error {
	if l.identity != nil {
		return nil
	}
	identity, err := l.Identify()
	l.identity = &identity
	return err
}

// Options returns the options of the run that c resumes, or nil if there is none or it cannot be read.
func Options(c train.Checkpoint) map[string]json.RawMessage {
	var old Identity
	if !c.Resumes() || json.Unmarshal([]byte(saved.Metadata(c.Path)["identity"]), &old) != nil {
		return nil
	}
	return old.Options
}

// Resume fills State and Extra from the checkpoint, and reports whether it did.
func (l *Loop) Resume() (bool, error) {
	path := l.Checkpoint.Path
	if !l.Checkpoint.Resumes() {
		return false, nil
	}
	var fault error
	if err := saved.Lend(path, func(data []byte) { fault = l.restore(data) }); err != nil {
		return false, err
	}
	if fault != nil {
		return false, fmt.Errorf("cannot resume from %s: %w, or leave out `resume` to start again", path, fault)
	}
	l.saved = true
	return true, nil
}

func (l *Loop) restore(data []byte) error {
	damaged := func(err error) error { return fmt.Errorf("it is damaged (%w); restore it from a copy", err) }
	f, err := tensors.Parse(data)
	if err == nil {
		err = f.VerifyAll()
	}
	switch {
	case err != nil:
		return damaged(err)
	case f.Metadata["format"] != formatName:
		return errors.New("it is not a checkpoint; move it away")
	case f.Metadata["version"] != saved.FirstVersion && f.Metadata["version"] != saved.Version:
		return errors.New("a later wordloom wrote it; upgrade")
	}
	l.version = f.Metadata["version"]
	var old Identity
	if err := json.Unmarshal([]byte(f.Metadata["identity"]), &old); err != nil {
		return damaged(err)
	}
	if err := l.identify(); err != nil {
		return err
	}
	if change := l.identity.difference(&old); change != "" {
		return errors.New(change + "; repeat the earlier command")
	}
	for i, memory := range l.State {
		stored := f.Tensors[fmt.Sprint("state", i)].Bytes
		if len(stored) != len(memory) {
			return damaged(errors.New("an array has the wrong size"))
		}
		copy(memory, stored)
	}
	err = json.Unmarshal([]byte(f.Metadata["position"]), &[]any{&l.at, l.Rate, l.Extra})
	if at := l.at; err != nil || uint(at.Epoch) > uint(l.Epochs) || uint(at.Step) >= uint(l.Steps) {
		return damaged(errors.New("its position is not within the run"))
	}
	return nil
}

// scheduleSave sets the time of the next checkpoint, after one that took so long.
func (l *Loop) scheduleSave(took time.Duration) {
	l.due = time.Now().Add(cmp.Or(l.Checkpoint.Every, max(defaultInterval, 30*took)))
}

// saveIfDue saves a checkpoint if ctx is cancelled, or if one is due and the run
// has a while left. It returns ctx's error.
func (l *Loop) saveIfDue(ctx context.Context, timeLeft time.Duration) error {
	c, cancelled := l.Checkpoint, ctx.Err()
	if c.Path == "" {
		return cancelled
	}
	nearlyDone := c.Every == 0 && timeLeft < defaultInterval/2
	if cancelled == nil && (nearlyDone || time.Now().Before(l.due)) {
		return nil
	}
	if cancelled != nil && !l.saved {
		// Someone who forgot to resume must be able to stop without losing the earlier run.
		if _, err := os.Stat(c.Path); err == nil {
			return cancelled
		}
	}
	start := time.Now()
	model := strings.TrimSuffix(c.Path, ".checkpoint") // a private model has a private checkpoint
	if err := fileio.WriteFiles(context.WithoutCancel(ctx), fileio.Output{Path: c.Path, Write: l.write, ModeOf: model}); err != nil {
		return err
	}
	l.saved = true
	l.scheduleSave(time.Since(start))
	return cancelled
}

func (l *Loop) write(w io.Writer) error {
	if err := l.identify(); err != nil {
		return err
	}
	identity, err := json.Marshal(l.identity)
	if err != nil {
		return err
	}
	position, err := json.Marshal([]any{l.at, l.Rate, l.Extra})
	if err != nil {
		return err
	}
	arrays := map[string]tensors.Tensor{}
	for i, memory := range l.State {
		arrays[fmt.Sprint("state", i)] = tensors.Of(memory)
	}
	return tensors.Write(w, map[string]string{
		"format": formatName, "version": cmp.Or(l.version, saved.Version), "identity": string(identity), "position": string(position),
	}, arrays)
}
