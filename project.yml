title: spacy_srl
description: Train and evaluate semantic role labelers. See docs/training.md and docs/methods.md.

vars:
  # Serves OWNER/REPOSITORY/tar.gz/COMMIT. A local folder with that layout works too.
  github: https://codeload.github.com
  # verify, or no-verify for archives other than the pinned ones.
  verify: verify
  gpu_id: -1
  n_process: 1
  # What `spacy package` builds: wheel, sdist or none.
  build: wheel
  # The Hugging Face encoder of the teacher.
  transformer: FacebookAI/roberta-base
  # Distillation: `large` or any pipeline with an `srl` component, and a folder of text, a paragraph a line.
  teacher: large
  text: assets/text
  # AnCora: the downloaded archive, or a folder with your own copy.
  ancora: assets/ancora.tar.gz
  # Text for the Spanish splitter, a paragraph a line. Without any, it learns from AnCora alone.
  spanish_text: ""

  # The folder under training/ that `evaluate`, `package` and `score` take model-best from.
  name: srl

  # The published methods.
  # What they are scored on: dev or test.
  split: test
  # A pipeline with word vectors, for the combined model to start from, or null.
  vectors: en_core_web_md
  gammas: 0.3,0.5,0.7,0.9
  Cs: 0.01,0.1,1.0
  # Your own files, in CoNLL-2009 or any other format that `spacy srl convert` reads.
  own:
    lang: es
    train: assets/own/train.conll09
    dev: assets/own/dev.conll09
    test: assets/own/test.conll09
    # gold or predicted: which CoNLL-2009 columns to take.
    syntax: gold
    # tensor, pathlstm or combined
    config: tensor
    output: training/own

  # Pieces of the scripts below. The first two take a name.
  run:
    evaluate: project run evaluate . --vars.gpu_id ${vars.gpu_id} --vars.name
    score: project run score . --vars.split ${vars.split} --vars.name
    compare: srl compare --official corpus/${vars.split}.spacy

directories: [assets, corpus, training, metrics, packages]

assets:
  - dest: assets/ud-ewt.tar.gz
    url: ${vars.github}/UniversalDependencies/UD_English-EWT/tar.gz/d66085c1146283328dd503e6cc8da64d72149131
    description: UD English EWT 2.5 (CC BY-SA 4.0)
  - dest: assets/propbank-release.tar.gz
    url: ${vars.github}/propbank/propbank-release/tar.gz/4abade0b53ce4a181e1d98b3518101c1a44d395a
    description: PropBank's annotation of EWT (CC BY-SA 4.0)
  - dest: assets/propbank-frames.tar.gz
    url: ${vars.github}/propbank/propbank-frames/tar.gz/4087fa9ab5c40907c34ff91a56acc2cab1670145
    description: PropBank's frame files 3.4 (CC BY-SA 4.0)
  - dest: assets/ancora.tar.gz
    url: ${vars.github}/gastonbujia/pln-uba-2019/tar.gz/0a8587cfda04a92b93173400bcf60f020616a3d3
    description: A course's copy of AnCora 3.0.1 (ODbL)
    extra: true

workflows:
  all: [download, prepare, train, evaluate, package]
  transformer: [download, prepare, train-transformer]
  large: [download, prepare, prepare-large, train-large]
  spanish: [download-spanish, prepare-spanish, train-spanish]
  distill: [download, prepare, train-student]
  tensor: [download, prepare, train-tensor]
  tensor-search: [download, prepare, search-tensor, score-search]
  tensor-ablations: [download, prepare, train-tensor, ablate-tensor]
  pathlstm: [download, prepare, train-pathlstm]
  pathlstm-ablations: [download, prepare, train-pathlstm, ablate-pathlstm]
  ensemble: [download, prepare, train-pathlstm, train-ensemble]
  combined: [download, prepare, train-combined]
  analyses: [download, prepare, train-tensor, train-pathlstm, analyze]
  own-data: [convert-own, train-own, label-own, score-own]

# `srl train`, `teach` and `distill` resume, and pass over what is finished, so they list no outputs.
commands:
  - name: download
    help: Fetch the treebank, its roles and the frame files
    script:
      - python -m spacy project assets . --vars.github ${vars.github}
    outputs:
      - assets/ud-ewt.tar.gz
      - assets/propbank-release.tar.gz
      - assets/propbank-frames.tar.gz

  - name: prepare
    help: Verify and join them into corpus/
    script:
      - python -m spacy srl prepare assets corpus --${vars.verify}
    deps:
      - assets/ud-ewt.tar.gz
      - assets/propbank-release.tar.gz
      - assets/propbank-frames.tar.gz
    outputs:
      - corpus/train.spacy
      - corpus/dev.spacy
      - corpus/test.spacy
      - corpus/examples.spacy
      - corpus/rolesets.json

  - name: train
    help: Train the bundled architecture on gold data alone
    script:
      - python -m spacy srl train configs/srl.cfg training/srl --gpu-id ${vars.gpu_id}

  - name: evaluate
    help: Score a pipeline on the test set, with predicates given and then (in the JSON) from raw text
    script:
      - python -m spacy srl label corpus/test.spacy --model training/${vars.name}/model-best --output metrics/${vars.name}.spacy --gpu-id ${vars.gpu_id}
      - python -m spacy srl score corpus/test.spacy metrics/${vars.name}.spacy --unit spans
      - python -m spacy evaluate training/${vars.name}/model-best corpus/test.spacy --output metrics/${vars.name}.json --gpu-id ${vars.gpu_id}

  - name: package
    help: Make it a package that pip installs
    script:
      - python -m spacy package training/${vars.name}/model-best packages --name ${vars.name}_ewt --version 0.1.0 --build ${vars.build} --force

  - name: train-transformer
    help: Train and evaluate the same stages on a transformer (needs the transformers extra)
    script:
      - python -m spacy srl train configs/transformer.cfg training/transformer --gpu-id ${vars.gpu_id} --paths.transformer ${vars.transformer}
      - python -m spacy ${vars.run.evaluate} transformer

  - name: prepare-large
    help: Add to corpus/ what the large model trains on (needs the transformers extra)
    script:
      - python -m spacy srl prepare-large assets corpus --${vars.verify}
    deps: [corpus/train.spacy, corpus/examples.spacy]
    outputs: [corpus/large-train.spacy, corpus/large-extra.spacy, corpus/descriptions.msgpack]

  - name: train-large
    help: Train and evaluate the large model
    script:
      - python -m spacy srl train spacy_srl/pretrained/en/large/training.cfg training/large --gpu-id ${vars.gpu_id}
      - python -m spacy ${vars.run.evaluate} large

  - name: download-spanish
    help: Fetch AnCora, and the other archives
    script:
      - python -m spacy project assets . --extra --vars.github ${vars.github}
    outputs: [assets/ancora.tar.gz]

  - name: prepare-spanish
    help: Verify and convert AnCora into corpus/es/
    script:
      - python -m spacy srl prepare-spanish ${vars.ancora} corpus/es --${vars.verify}

  - name: train-spanish
    help: Train the Spanish model and its splitter, and score it (needs the transformers extra)
    script:
      - python -m spacy srl train spacy_srl/pretrained/es/small/training.cfg training/es --gpu-id ${vars.gpu_id}
      - python -m spacy srl train-splitter --model training/es/model-best --gold corpus/es/train.spacy --gold-share 0.4 --steps 2000 --output training/spanish ${vars.spanish_text}
      - python -m spacy evaluate training/spanish corpus/es/test.spacy --output metrics/spanish.json --gpu-id ${vars.gpu_id}

  - name: train-student
    help: Have the teacher label the text, then train and evaluate the bundled architecture on that
    script:
      - python -m spacy srl teach ${vars.teacher} ${vars.text} --lines --sentences corpus/examples.spacy --output corpus/silver --gpu-id ${vars.gpu_id} --n-process ${vars.n_process}
      - python -m spacy srl distill configs/student.cfg corpus/silver training/student --gpu-id ${vars.gpu_id} --n-process ${vars.n_process}
      - python -m spacy ${vars.run.evaluate} student

  - name: bundle
    help: Make the student the package's own model
    script:
      - python -m spacy_srl.training.bundle training/student/model-best

  - name: benchmark
    help: Time every interface, on the text and on corpus/
    script:
      - python benchmarks/run.py --text ${vars.text} --gpu-id ${vars.gpu_id} --output metrics/benchmark.json

  # The published methods: see docs/methods.md.

  - name: score
    help: Label the split with a pipeline, and score that as the official scorer does
    script:
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/${vars.name}/model-best --output training/${vars.name}/${vars.split}.spacy
      - python -m spacy srl score --official corpus/${vars.split}.spacy training/${vars.name}/${vars.split}.spacy

  - name: train-tensor
    help: Train and score the 4-way tensor from the power method
    script:
      - python -m spacy srl train configs/tensor.cfg training/tensor
      - python -m spacy ${vars.run.score} tensor

  - name: search-tensor
    help: Train the tensor of the paper with every gamma and C, and keep the best on dev
    script:
      - python -m spacy_srl.training.search configs/tensor.cfg training/tensor-search --grid tensor.gamma=${vars.gammas} --grid tensor.C=${vars.Cs} --tensor.lemmas false
    deps: [configs/tensor.cfg, corpus/train.spacy, corpus/dev.spacy]
    outputs: [training/tensor-search/search.json]

  - name: score-search
    help: Score the best tensor of the search
    script:
      - python -m spacy ${vars.run.score} tensor-search

  - name: ablate-tensor
    help: Train and score the variants of the paper, and test whether the tensor helps
    script:
      - python -m spacy srl train configs/tensor.cfg training/no-tensor --tensor.gamma 1.0
      - python -m spacy ${vars.run.score} no-tensor
      - python -m spacy srl train configs/tensor.cfg training/paper-no-tensor --tensor.lemmas false --tensor.gamma 1.0
      - python -m spacy ${vars.run.score} paper-no-tensor
      - python -m spacy srl train configs/tensor.cfg training/paper-4-power --tensor.lemmas false
      - python -m spacy ${vars.run.score} paper-4-power
      - python -m spacy srl train configs/tensor.cfg training/paper-4-random --tensor.lemmas false --tensor.initialization random
      - python -m spacy ${vars.run.score} paper-4-random
      - python -m spacy srl train configs/tensor.cfg training/paper-3-power --tensor.lemmas false --tensor.ways 3
      - python -m spacy ${vars.run.score} paper-3-power
      - python -m spacy srl train configs/tensor.cfg training/paper-3-random --tensor.lemmas false --tensor.ways 3 --tensor.initialization random
      - python -m spacy ${vars.run.score} paper-3-random
      - python -m spacy ${vars.run.compare} training/no-tensor/${vars.split}.spacy training/tensor/${vars.split}.spacy

  - name: train-pathlstm
    help: Train and score the four components of the path LSTM method
    script:
      - python -m spacy srl train configs/pathlstm.cfg training/pathlstm --paths.rolesets corpus/rolesets.json
      - python -m spacy ${vars.run.score} pathlstm

  - name: ablate-pathlstm
    help: Score it without path embeddings, without binary features and without its reranker
    script:
      - python -m spacy srl train configs/pathlstm.cfg training/no-path --paths.rolesets corpus/rolesets.json --pathlstm.path false
      - python -m spacy ${vars.run.score} no-path
      - python -m spacy srl train configs/pathlstm.cfg training/no-features --paths.rolesets corpus/rolesets.json --pathlstm.features false
      - python -m spacy ${vars.run.score} no-features
      - python -m spacy assemble configs/no-reranker.cfg training/no-reranker/model-best
      - python -m spacy ${vars.run.score} no-reranker
      - python -m spacy ${vars.run.compare} training/no-reranker/${vars.split}.spacy training/pathlstm/${vars.split}.spacy

  - name: train-ensemble
    help: Train the path LSTM from two more seeds, then join the three and score them
    script:
      - python -m spacy srl train configs/pathlstm.cfg training/pathlstm-1 --paths.rolesets corpus/rolesets.json --system.seed 1
      - python -m spacy srl train configs/pathlstm.cfg training/pathlstm-2 --paths.rolesets corpus/rolesets.json --system.seed 2
      - python -m spacy assemble configs/ensemble.cfg training/ensemble/model-best
      - python -m spacy ${vars.run.score} ensemble

  - name: train-combined
    help: Train and score encoder, path LSTM, tensor and reranker together
    script:
      - python -m spacy srl train configs/combined.cfg training/combined --paths.rolesets corpus/rolesets.json --paths.vectors ${vars.vectors}
      - python -m spacy ${vars.run.score} combined

  - name: analyze
    help: Draw the four analyses of the path LSTM paper (needs the plot extra)
    script:
      - python -m spacy srl analyze corpus/${vars.split}.spacy training/tensor/${vars.split}.spacy training/pathlstm/${vars.split}.spacy --train corpus/train.spacy --model training/pathlstm/model-best --plots training/plots

  - name: convert-own
    help: Convert your own files
    script:
      - python -m spacy srl convert ${vars.own.train} ${vars.own.output}/train.spacy --syntax ${vars.own.syntax}
      - python -m spacy srl convert ${vars.own.dev} ${vars.own.output}/dev.spacy --syntax ${vars.own.syntax}

  - name: train-own
    help: Train one of the configs on them
    script:
      - python -m spacy srl train configs/${vars.own.config}.cfg ${vars.own.output}/${vars.own.config} --nlp.lang ${vars.own.lang} --paths.train ${vars.own.output}/train.spacy --paths.dev ${vars.own.output}/dev.spacy

  - name: label-own
    help: Fill in the roles of your test file, which may be blind
    script:
      - python -m spacy srl label ${vars.own.test} --syntax ${vars.own.syntax} --model ${vars.own.output}/${vars.own.config}/model-best --output ${vars.own.output}/${vars.own.config}/test.conll09

  - name: score-own
    help: Score that output against your test file
    script:
      - python -m spacy srl score --official ${vars.own.test} ${vars.own.output}/${vars.own.config}/test.conll09
