package main

// What the referee sends. Fields of the game that is not being played stay zero.

// Header is what all messages share.
type Header struct {
	Type string
	ID   int // 0 if no reply is due
}

// Hello comes once, before the first game.
type Hello struct {
	Game    string
	Players int
	Rules   map[string]any
	Board   Board
}

// Start opens each game.
type Start struct {
	Seat int
	Seed int64
}

// Turn asks for one of the legal moves.
type Turn struct {
	Seat     int
	Decision string
	TimeMs   *float64 `json:"time_ms"` // nil with limits off
	State    State
	Legal    []Move
}

// Board is the track.
type Board struct {
	Name string

	// Monza
	Length int
	Spaces []Space

	// Rolling Raceway
	Squares []Square
}

// Space is a place on a Monza board.
type Space struct {
	ID          int
	Lane        *int // nil at the start and the finish
	Back, Front int
	Color       string
	Next        []int
}

// Square is a place on a Rolling Raceway board.
type Square struct {
	Name   string
	Effect map[string]any
}

// State is the whole position.
type State struct {
	Round, Turn int
	Cars        []Car // by seat

	// Monza
	Dice []string
	Used int

	// Rolling Raceway
	First int
}

// Car is one player's part of the position.
type Car struct {
	Progress int
	Out      bool

	// Monza
	Space    int
	Tiles    []string
	Rerolls  int
	Finished *int // the steps of its finishing turn, or nil

	// Rolling Raceway
	Lap, Square int
	Cards       map[string]int
	Shield      bool
	Skips       int
}

// Move is a legal answer to any of the decisions.
type Move struct {
	// "reroll"
	Reroll []string

	// "move", "turbo" and "bonus"
	To       int // a space; at "give", a seat
	Progress int
	Path     []int
	Tiles    []string
	Bumps    *int // a seat, or nil
	Finishes bool

	// "play"
	Card   string // empty to play nothing
	Count  int
	Target *int // a seat, or nil

	// "give"
	Give map[string]int
}
