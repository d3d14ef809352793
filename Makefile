GPLC := target/release/gplc
GAME ?= moonpost

.PHONY: build run test bench lint clean

build:
	cargo build --release --locked

# `make run GAME=snake` plays another of the examples.
run: build
	$(GPLC) run examples/$(GAME)/main.gpl

test:
	cargo test --release --locked

# `make bench ONLY=sort` times the rows with that word in their name.
bench:
	$(if $(shell command -v xvfb-run),xvfb-run -a -s '-screen 0 1024x768x24') \
		cargo bench --locked --bench bench -- $(ONLY)

lint:
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings

clean:
	cargo clean
