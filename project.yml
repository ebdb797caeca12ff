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
  # Distillation: any pipeline with an `srl` component, and a folder of text, a paragraph a line.
  teacher: training/transformer/model-best
  text: assets/text

  # The published methods.
  # What the score commands read: dev or test.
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

workflows:
  all: [download, prepare, train, evaluate, package]
  transformer: [download, prepare, train-transformer, evaluate-transformer]
  distill: [download, prepare, teach, train-student, evaluate-student]
  tensor: [download, prepare, train-tensor, score-tensor]
  tensor-search: [download, prepare, search-tensor, score-tensor-search]
  tensor-ablations: [download, prepare, train-tensor, score-tensor, train-tensor-ablations, score-tensor-ablations]
  pathlstm: [download, prepare, train-pathlstm, score-pathlstm]
  pathlstm-ablations: [download, prepare, train-pathlstm, score-pathlstm, train-pathlstm-ablations, score-pathlstm-ablations]
  ensemble: [download, prepare, train-pathlstm, train-members, score-ensemble]
  combined: [download, prepare, train-combined, score-combined]
  analyses: [download, prepare, train-tensor, score-tensor, train-pathlstm, score-pathlstm, analyze]
  own-data: [convert-own, train-own, label-own, score-own]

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
    help: Train the bundled architecture on gold data alone; resumes if interrupted
    script:
      - python -m spacy srl train configs/srl.cfg training/srl --gpu-id ${vars.gpu_id}
    deps: [configs/srl.cfg, corpus/train.spacy, corpus/dev.spacy, corpus/examples.spacy]
    outputs: [training/srl/model-best]

  - name: evaluate
    help: Score it on the test set, with predicates given and then (in the JSON) from raw text
    script:
      - python -m spacy srl label corpus/test.spacy --model training/srl/model-best --output metrics/srl.spacy --gpu-id ${vars.gpu_id}
      - python -m spacy srl score corpus/test.spacy metrics/srl.spacy --unit spans
      - python -m spacy evaluate training/srl/model-best corpus/test.spacy --output metrics/srl.json --gpu-id ${vars.gpu_id}
    deps: [training/srl/model-best, corpus/test.spacy]
    outputs: [metrics/srl.json]

  - name: package
    help: Make it a package that pip installs
    script:
      - python -m spacy package training/srl/model-best packages --name srl_ewt --version 0.1.0 --build ${vars.build} --force
    deps: [training/srl/model-best]
    outputs_no_cache: [packages/en_srl_ewt-0.1.0]

  - name: train-transformer
    help: Train the same stages on a transformer (needs the transformers extra); resumes
    script:
      - python -m spacy srl train configs/transformer.cfg training/transformer --gpu-id ${vars.gpu_id} --paths.transformer ${vars.transformer}
    deps: [configs/transformer.cfg, corpus/train.spacy, corpus/dev.spacy, corpus/examples.spacy]
    outputs: [training/transformer/model-best]

  - name: evaluate-transformer
    help: Score it on the test set, with predicates given and then (in the JSON) from raw text
    script:
      - python -m spacy srl label corpus/test.spacy --model training/transformer/model-best --output metrics/transformer.spacy --gpu-id ${vars.gpu_id}
      - python -m spacy srl score corpus/test.spacy metrics/transformer.spacy --unit spans
      - python -m spacy evaluate training/transformer/model-best corpus/test.spacy --output metrics/transformer.json --gpu-id ${vars.gpu_id}
    deps: [training/transformer/model-best, corpus/test.spacy]
    outputs: [metrics/transformer.json]

  - name: teach
    help: Have the teacher label the text and the frame files' sentences; resumes
    script:
      - python -m spacy srl teach ${vars.teacher} ${vars.text} --lines --sentences corpus/examples.spacy --output corpus/silver --gpu-id ${vars.gpu_id} --n-process ${vars.n_process}

  - name: train-student
    help: Train the bundled architecture on those labels and the gold data; resumes
    script:
      - python -m spacy srl distill configs/student.cfg corpus/silver training/student --gpu-id ${vars.gpu_id} --n-process ${vars.n_process}

  - name: evaluate-student
    help: Score it on the test set, with predicates given and then (in the JSON) from raw text
    script:
      - python -m spacy srl label corpus/test.spacy --model training/student/model-best --output metrics/student.spacy --gpu-id ${vars.gpu_id}
      - python -m spacy srl score corpus/test.spacy metrics/student.spacy --unit spans
      - python -m spacy evaluate training/student/model-best corpus/test.spacy --output metrics/student.json --gpu-id ${vars.gpu_id}
    deps: [training/student/model-best, corpus/test.spacy]
    outputs: [metrics/student.json]

  - name: bundle
    help: Make the student the package's own model
    script:
      - python -m spacy_srl.training.bundle training/student/model-best

  - name: benchmark
    help: Time every interface, on the text and on corpus/
    script:
      - python benchmarks/run.py --text ${vars.text} --gpu-id ${vars.gpu_id} --output metrics/benchmark.json

  # The published methods: see docs/methods.md.

  - name: search-tensor
    help: Train the tensor of the paper with every gamma and C, and keep the best on dev
    script:
      - python -m spacy_srl.training.search configs/tensor.cfg training/tensor-search --grid tensor.gamma=${vars.gammas} --grid tensor.C=${vars.Cs} --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --tensor.lemmas false
    deps:
      - configs/tensor.cfg
      - corpus/train.spacy
      - corpus/dev.spacy
    outputs:
      - training/tensor-search/search.json

  - name: score-tensor-search
    help: Score the best tensor of the search
    script:
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/tensor-search/model-best --output training/tensor-search/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/tensor-search/${vars.split}.spacy

  - name: train-tensor
    help: Train the 4-way tensor from the power method
    script:
      - python -m spacy train configs/tensor.cfg --output training/tensor --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
    deps:
      - configs/tensor.cfg
      - corpus/train.spacy
      - corpus/dev.spacy
    outputs:
      - training/tensor/model-best

  - name: score-tensor
    help: Score the tensor
    script:
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/tensor/model-best --output training/tensor/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/tensor/${vars.split}.spacy

  - name: train-tensor-ablations
    help: Train without a tensor, and the variants of the paper on its own templates
    script:
      - python -m spacy train configs/tensor.cfg --output training/no-tensor --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --tensor.gamma 1.0
      - python -m spacy train configs/tensor.cfg --output training/paper-no-tensor --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --tensor.lemmas false --tensor.gamma 1.0
      - python -m spacy train configs/tensor.cfg --output training/paper-4-power --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --tensor.lemmas false
      - python -m spacy train configs/tensor.cfg --output training/paper-4-random --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --tensor.lemmas false --tensor.initialization random
      - python -m spacy train configs/tensor.cfg --output training/paper-3-power --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --tensor.lemmas false --tensor.ways 3
      - python -m spacy train configs/tensor.cfg --output training/paper-3-random --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --tensor.lemmas false --tensor.ways 3 --tensor.initialization random
    deps:
      - configs/tensor.cfg
      - corpus/train.spacy
      - corpus/dev.spacy
    outputs:
      - training/no-tensor/model-best
      - training/paper-no-tensor/model-best
      - training/paper-4-power/model-best
      - training/paper-4-random/model-best
      - training/paper-3-power/model-best
      - training/paper-3-random/model-best

  - name: score-tensor-ablations
    help: Score them, and test whether the tensor helps
    script:
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/no-tensor/model-best --output training/no-tensor/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/no-tensor/${vars.split}.spacy
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/paper-no-tensor/model-best --output training/paper-no-tensor/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/paper-no-tensor/${vars.split}.spacy
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/paper-4-power/model-best --output training/paper-4-power/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/paper-4-power/${vars.split}.spacy
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/paper-4-random/model-best --output training/paper-4-random/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/paper-4-random/${vars.split}.spacy
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/paper-3-power/model-best --output training/paper-3-power/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/paper-3-power/${vars.split}.spacy
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/paper-3-random/model-best --output training/paper-3-random/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/paper-3-random/${vars.split}.spacy
      - python -m spacy srl compare corpus/${vars.split}.spacy training/no-tensor/${vars.split}.spacy training/tensor/${vars.split}.spacy

  - name: train-pathlstm
    help: Train the four components of the path LSTM method
    script:
      - python -m spacy train configs/pathlstm.cfg --output training/pathlstm --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --paths.rolesets corpus/rolesets.json
    deps:
      - configs/pathlstm.cfg
      - corpus/train.spacy
      - corpus/dev.spacy
    outputs:
      - training/pathlstm/model-best

  - name: score-pathlstm
    help: Score the path LSTM
    script:
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/pathlstm/model-best --output training/pathlstm/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/pathlstm/${vars.split}.spacy

  - name: train-pathlstm-ablations
    help: Train without path embeddings, and without binary features
    script:
      - python -m spacy train configs/pathlstm.cfg --output training/no-path --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --paths.rolesets corpus/rolesets.json --pathlstm.path false
      - python -m spacy train configs/pathlstm.cfg --output training/no-features --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --paths.rolesets corpus/rolesets.json --pathlstm.features false
    deps:
      - configs/pathlstm.cfg
      - corpus/train.spacy
      - corpus/dev.spacy
    outputs:
      - training/no-path/model-best
      - training/no-features/model-best

  - name: score-pathlstm-ablations
    help: Score them and the path LSTM without its reranker
    script:
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/no-path/model-best --output training/no-path/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/no-path/${vars.split}.spacy
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/no-features/model-best --output training/no-features/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/no-features/${vars.split}.spacy
      - python -m spacy assemble configs/no-reranker.cfg training/no-reranker --paths.source training/pathlstm/model-best
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/no-reranker --output training/no-reranker/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/no-reranker/${vars.split}.spacy
      - python -m spacy srl compare corpus/${vars.split}.spacy training/no-reranker/${vars.split}.spacy training/pathlstm/${vars.split}.spacy

  - name: train-members
    help: Train the path LSTM from two more seeds
    script:
      - python -m spacy train configs/pathlstm.cfg --output training/pathlstm-1 --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --paths.rolesets corpus/rolesets.json --system.seed 1
      - python -m spacy train configs/pathlstm.cfg --output training/pathlstm-2 --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --paths.rolesets corpus/rolesets.json --system.seed 2
    deps:
      - configs/pathlstm.cfg
      - corpus/train.spacy
      - corpus/dev.spacy
    outputs:
      - training/pathlstm-1/model-best
      - training/pathlstm-2/model-best

  - name: score-ensemble
    help: Join the three path LSTMs, and score them
    script:
      - python -m spacy assemble configs/ensemble.cfg training/ensemble
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/ensemble --output training/ensemble/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/ensemble/${vars.split}.spacy

  - name: train-combined
    help: Train encoder, path LSTM, tensor and reranker together
    script:
      - python -m spacy train configs/combined.cfg --output training/combined --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --paths.rolesets corpus/rolesets.json --paths.vectors ${vars.vectors}
    deps:
      - configs/combined.cfg
      - corpus/train.spacy
      - corpus/dev.spacy
    outputs:
      - training/combined/model-best

  - name: score-combined
    help: Score the combined model
    script:
      - python -m spacy srl label corpus/${vars.split}.spacy --model training/combined/model-best --output training/combined/${vars.split}.spacy
      - python -m spacy srl score corpus/${vars.split}.spacy training/combined/${vars.split}.spacy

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
      - python -m spacy train configs/${vars.own.config}.cfg --output ${vars.own.output}/${vars.own.config} --nlp.lang ${vars.own.lang} --paths.train ${vars.own.output}/train.spacy --paths.dev ${vars.own.output}/dev.spacy
    deps:
      - configs/${vars.own.config}.cfg
      - ${vars.own.output}/train.spacy
      - ${vars.own.output}/dev.spacy
    outputs:
      - ${vars.own.output}/${vars.own.config}/model-best

  - name: label-own
    help: Fill in the roles of your test file, which may be blind
    script:
      - python -m spacy srl label ${vars.own.test} --syntax ${vars.own.syntax} --model ${vars.own.output}/${vars.own.config}/model-best --output ${vars.own.output}/${vars.own.config}/test.conll09

  - name: score-own
    help: Score that output against your test file
    script:
      - python -m spacy srl score ${vars.own.test} ${vars.own.output}/${vars.own.config}/test.conll09
