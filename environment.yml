name: attention-companion
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18,<1
  - beautifulsoup4>=4.13,<5
  - chardet>=7.4.3,<8
  - huggingface_hub>=1.2,<3
  - ipywidgets>=8.1.5,<9
  - jinja2>=3.1,<4
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.9,<4
  - nbconvert>=7.16,<8
  - numpy>=2.0,<3
  - platformdirs>=4,<5
  - psutil>=6,<8
  - pygments>=2.15,<3
  - safetensors>=0.5,<0.9
  - segno>=1.6,<2
  - tokenizers>=0.22.1,<0.24
  - tqdm>=4.66,<5
  - voila>=0.5.8,<0.6
  - nbval>=0.11,<0.12
  - pip
  - pip:
      - matplotlib-fontja>=1.1,<2
