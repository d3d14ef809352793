GPLC := target/release/gplc
GAME ?= moonpost
# The root of an old Linux to link against. By default it is fetched with micromamba.
OLD_LINUX ?= $(CURDIR)/target/old-linux/x86_64-conda-linux-gnu/sysroot
WITH_WINDOWS := std=$$(compiler/windows-std target/windows-std) && GPLC_WINDOWS_STD=$$std

WITH_WEB := rustc=$$(runtime/web-rust target/web-rust) && export GPLC_WEB_RUSTC=$$rustc

.PHONY: build run test bench bench-web lint web windows dist test-web test-windows test-install fuzz clean

build:
	cargo build --release --locked

# `make run GAME=snake` plays another of the examples.
run: build
	$(GPLC) run examples/$(GAME)/main.gpl

test:
	cargo test --release --locked

# `make bench ONLY=sort` times the rows with that word in their name.
bench:
	$(if $(shell command -v xvfb-run),xvfb-run -a -s '-screen 0 1920x1080x24') \
		cargo bench --locked --bench bench -- $(ONLY)

# The same for pages, in Chromium and under Node.js.
bench-web: web
	node tests/web/bench.mjs

lint:
	cargo fmt --all --check
	cargo clippy --all-targets --features gpl-runtime/player,gpl-runtime/web --locked -- -D warnings

# A gplc that can also build with `--target web`.
web:
	$(WITH_WEB) && cargo build --release --locked --features web

# Plays the scripts, the examples and random programs under Node.js, and some games in Chromium.
test-web:
	$(WITH_WEB) && for kind in scripts/ examples/ random/; do \
		ON_WEB=1 RANDOM_PROGRAMS=300 cargo test --release --locked --features web --test suite $$kind || exit; done
	node --test tests/web/page.test.mjs

# A gplc that can also build with `--target windows`.
windows:
	$(WITH_WINDOWS) cargo build --release --locked --features windows

test-windows:
	$(WITH_WINDOWS) CI=true cargo test --release --locked --features windows --test suite wine/

# An archive for any Linux with glibc 2.28, which also builds for the web. `make dist FEATURES=windows` adds that target.
dist: $(OLD_LINUX)
	$(WITH_WEB) && $(if $(FEATURES),$(WITH_WINDOWS)) GPLC_OLD_LINUX=$(OLD_LINUX) cargo build --release --locked --features 'web $(FEATURES)'
	rm -rf target/dist && mkdir -p target/dist/gplc
	strip -o target/dist/gplc/gplc $(GPLC)
	$(GPLC) manual > target/dist/gplc/gplc.1
	cp -r README.md CHANGELOG.md LICENSE docs editors examples stdlib target/dist/gplc
	tar -C target/dist --owner=0 --group=0 -czf target/dist/gplc-x86_64-linux.tar.gz gplc

$(OLD_LINUX):
	micromamba create -q -y -p target/old-linux -c conda-forge sysroot_linux-64=2.28 libgcc
	cp -L target/old-linux/lib/libgcc_s.so.1 $@/usr/lib64

test-install: dist
	OLD_LINUX=$(OLD_LINUX) tests/install

# Needs cargo-fuzz. `make fuzz SECONDS=60 ONLY=save` is a quick look at one reader.
fuzz: build
	tests/fuzz/run $(or $(SECONDS),600) $(ONLY)

clean:
	cargo clean
